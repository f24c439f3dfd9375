// The page in Chromium, against the real program. The tests share one repository, in this order.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, afterEach, before, test } from "node:test";
import { launch, serve } from "./harness.js";

const MARKUP = `</script><img src=x onerror="document.title='run'"><!--&amp;`;
const ODD_SERIES = `odd/${MARKUP.replaceAll(" ", "_")}`;
const CULPRIT = 11;

const scratch = mkdtempSync(`${tmpdir()}/crucible-`);
const cwd = `${scratch}/repo`;
const env = { HOME: scratch, GIT_CONFIG_NOSYSTEM: "1", T: scratch };
for (const name of ["PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE", "TEST_ENGINES"])
	env[name] = process.env[name];

const sh = (script) =>
	execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
const crucible = (args) => JSON.parse(sh(`git crucible ${args} --json`));
const id = (revision) => sh(`git rev-parse ${revision}`);

/** Builds wait while the file exists, but for as many as it says, so that a job stays under way. */
const hold = (on) => sh(on ? "touch $T/hold" : "rm -f $T/hold");

const CONFIG = `[experiment "app"]
build = echo compiling && sh $T/build
[summary "app/size"]
executor = filesize
file = app
[experiment "noisy"]
build = sh $T/build
[summary "noisy/time"]
executor = output
run = echo $(($(cat level) + $$ % 97))
[engine "toy"]
build = cp $TEST_ENGINES/toy engine
binary = engine
nodes = 20
`;

let browser, server, page;
const faults = [];

const see = (text, within = "main") =>
	page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
const press = (name, within = "main") =>
	page.locator(within).getByRole("button", { name, exact: true }).first().click();
const follow = (name, within = "main") =>
	page.locator(within).getByRole("link", { name }).first().click();

async function visit(hash, url = server.url) {
	await page.goto("about:blank");
	await page.goto(`${url}#/${hash}`);
	await page.waitForSelector("main[aria-busy=false]");
}

async function command(words) {
	await page.keyboard.press("Control+k");
	await page.keyboard.type(words);
	await see(new RegExp(words, "i"), "[role=option][aria-selected=true]");
	await page.keyboard.press("Enter");
}

function makeHistory() {
	writeFileSync(`${cwd}/.crucible`, CONFIG);
	writeFileSync(`${scratch}/subject`, MARKUP);
	writeFileSync(`${scratch}/series`, ODD_SERIES);
	writeFileSync(
		`${scratch}/build`,
		`while [ -e $T/hold ] && ! grep -q '[1-9]' $T/hold; do sleep 0.05; done
		[ ! -e $T/hold ] || echo $(($(cat $T/hold) - 1)) >$T/hold
		[ ! -e $T/broken ] || { echo no compiler; exit 1; }
		truncate -s $(cat level) app`,
	);
	sh(`for n in $(seq 0 15); do
			echo $((n < ${CULPRIT} ? 1024 : 4096)) >level && git add level
			git commit -q --allow-empty -m "$([ $n = ${CULPRIT} ] && cat $T/subject || echo change $n)"
			git tag c$n
			git crucible add "$(cat $T/series)" 5ms
		done
		git crucible run app --rev c0
		git crucible run app --no-bisect`);
}

before(async () => {
	writeFileSync(
		`${scratch}/.gitconfig`,
		"[user]\nname = Test\nemail = test@example.org\n[crucible]\njobs = 1\n",
	);
	execFileSync("git", ["init", "-q", "-b", "main", cwd], { env });
	server = await serve({ cwd, env });
	browser = await launch();
	page = await browser.newPage();
	page.on("pageerror", (error) => faults.push(error.message));
	page.on("console", (message) => faults.push(message.text()));
	page.on("request", (request) => {
		if (![server.url, "file:", "data:"].some((own) => request.url().startsWith(own)))
			faults.push(request.url());
	});
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
	for (const job of crucible("jobs"))
		if (["queued", "running"].includes(job.state)) sh(`git crucible cancel ${job.id} || :`);
	await browser?.close();
	await server?.stop();
	rmSync(scratch, { recursive: true, maxRetries: 10 });
});

test("empty views give the next command, and fill by themselves", async () => {
	await visit("");
	for (const [view, next] of [
		["Regressions", "detect"],
		["Bisect", "bisect"],
		["Jobs", "watch"],
		["Timeline", "init"],
		["Overview", "init"],
	]) {
		await follow(view, "nav");
		await see(view, "h1");
		await see(`git crucible ${next}`);
	}
	makeHistory();
	await see("2 series · 1 open regression");
	assert.deepEqual(await page.locator(".card h3").allTextContents(), ["app/size", ODD_SERIES]);
	await page.getByLabel("Filter series").fill("odd");
	assert.equal(await page.locator(".card").count(), 1);
});

test("a failed hunt links to its job, which can be retried and cancelled", async () => {
	await visit("timeline?series=app/size");
	await follow("View regression");
	sh("touch $T/broken");
	await press("Start hunt");
	await follow("See the log of");
	await see("no compiler");
	sh("rm $T/broken");
	hold(true);
	await press("Retry");
	await see("building", ".log");
	await follow("Jobs", "nav");
	await see("bisect r", ".slot");
	await press("Cancel");
	await see("Cancelled");
	assert.equal(crucible("jobs")[0].state, "cancelled");
});

test("from a regression, through a live hunt, to a resolution in the notes", async () => {
	await visit("");
	await follow("Open regression of app/size");
	await see("+300.0%");
	await press("Hunt again");
	await follow("Bisect", "nav");
	await see("Sampling", "[aria-current=step]");
	await see("15 of 15 commits left");
	sh("echo 3 >$T/hold");
	await see("Narrowing", "[aria-current=step]");
	await see(/^[78] of 15 commits left/);
	await see("Good probe");
	await follow("app/size", ".panel > header");
	await follow("Regression");
	await see("Suspect range");
	hold(false);
	await see(MARKUP, ".culprit-body");
	await see("1 file changed");
	await see("Found");
	assert.equal(await page.locator("tbody tr").count(), 15);
	assert.match(
		await page.locator("tr", { hasText: "Culprit" }).textContent(),
		new RegExp(id(`c${CULPRIT}`).slice(0, 10)),
	);

	await press("Mark resolved");
	await page.getByLabel("Reason").fill(`Worth it: ${MARKUP} ü`);
	await page.getByLabel("Fixed").check();
	await press("Mark resolved", "dialog");
	await see(`Worth it: ${MARKUP} ü`);
	const events = sh("git notes --ref=crucible/regressions show")
		.split("\n")
		.map((line) => JSON.parse(line));
	const { how, why } = events.find((event) => event.kind === "resolved");
	assert.deepEqual([how, why], ["fixed", `Worth it: ${MARKUP} ü`]);

	await command("Reopen");
	await press("Reopen", "dialog");
	await see("Reopened");
	assert.equal(crucible("regressions")[0].state, "open");
});

test("the chart tells of a commit, zooms into its own address, and works by keyboard", async () => {
	await visit("");
	await command("odd/");
	await see(ODD_SERIES, "h1");
	const box = await page.locator(".plot").boundingBox();
	await page.mouse.move(box.x + box.width - 30, box.y + 200);
	await see("change 15", ".tip");
	await page.mouse.down();
	await page.mouse.move(box.x + box.width / 2, box.y + 200);
	await page.mouse.up();
	await page.waitForURL(new RegExp(`from=${id("c7")}&to=${id("c15")}`));
	await page.reload();
	await see("Reset zoom");
	assert.equal(await page.locator("circle.dot").count(), 9);
	for (const key of ["End", ...Array(15 - CULPRIT).fill("ArrowLeft")])
		await page.locator(".plot").press(key);
	await see(MARKUP, ".tip");
	assert.equal(await page.locator("img").count(), 0);
});

test("two picked commits start a comparison or a hunt", async () => {
	for (const [action, args] of [
		["Compare A and B", ["compare", id("c0"), id("c15"), "--series", "app/size"]],
		["Hunt from A to B", ["bisect", "app/size", "--good", id("c0"), "--bad", id("c15")]],
	]) {
		await visit("timeline?series=app/size");
		for (const key of ["End", "Enter", "Home", "Enter"]) await page.locator(".plot").press(key);
		await press(action);
		await page.waitForURL(/#\/(jobs|bisect)/);
		const job = crucible("jobs").find(
			(each) => each.command.includes("app/size") && each.command[0] === args[0],
		);
		assert.deepEqual(job.command, args);
		await visit(`jobs/${job.id}`);
		await see("Done", "h1");
	}
});

test("a noisy hunt shows each suspect's probability, until it is cancelled", async () => {
	sh("echo 2 >$T/hold; git crucible bisect noisy/time --good c0 --detach");
	await visit("bisect");
	await see(/^\d+\.\d%$/, "tbody");
	assert.equal(await page.locator(".plot .odds").count(), 15);
	await press("Cancel");
	await see("Cancelled", "tbody");
	hold(false);
});

test("a timeline is of one platform and one branch", async () => {
	sh("git branch old c7; git -c crucible.platform=other crucible add app/size 7KiB --rev c2");
	await visit("timeline?series=app/size");
	await page.getByLabel("Branch").selectOption("old");
	await see("1 KiB", "h2");
	await page.getByLabel("Platform").selectOption("other");
	await see("7 KiB", "h2");
	assert.match(page.url(), /branch=refs\/heads\/old&platform=other$/);
});

test("a zoom stays on its commits when older values arrive, and widens again", async () => {
	const add = (numbers) =>
		sh(`for n in ${numbers}; do git crucible add late/count 5 --rev c$n; done`);
	const listed = async () =>
		(await page.locator("tbody .subject").allTextContents()).map((text) => text.slice(7));
	add("2 3 4 5 6 7 8 9 10");
	await visit("timeline?series=late/count");
	await page.locator(".plot").press("+");
	await see("Reset zoom");
	assert.deepEqual(await listed(), ["8", "7", "6", "5", "4"]);
	add("0 1");
	await see("11 values");
	assert.deepEqual(await listed(), ["8", "7", "6", "5", "4"]);
	await page.locator(".plot").press("-");
	await see("change 10", "tbody");
	assert.equal((await listed()).at(-1), "2");
});

test("a series that HEAD lacks leads to its branches, whose tips are not joined", async () => {
	sh(`for tip in left right; do
			git branch $tip $(git commit-tree -p c15 -m $tip c15^{tree})
			git crucible add forked/count 5 --rev $tip
		done`);
	await visit("timeline?series=forked/count");
	await see("No values on HEAD");
	await page.getByLabel("Branch").selectOption("old");
	await see("No values on old");
	await follow("Look on every branch");
	await see("2 values");
	const segments = async () => (await page.locator(".line").getAttribute("d")).match(/[ML]/g);
	assert.deepEqual(await segments(), ["M", "M"]);
	sh("git crucible add forked/count 5 --rev c15");
	await see("3 values");
	assert.deepEqual(await segments(), ["M", "L", "M", "L"]);
	await visit("?branch=all");
	await page.getByLabel("Filter series").fill("forked");
	assert.deepEqual(await segments(), ["M", "L", "M", "L"]);
});

test("an engine's matches are listed, and their games downloaded", async () => {
	sh(
		"git crucible compare c0 c1 --engine toy --games 4; git crucible compare c1 c2 --engine toy --games 2",
	);
	await visit("timeline?series=toy/elo");
	await see("95% interval", ".legend");
	await page.getByRole("link", { name: "4", exact: true }).click();
	await see("4 games played");
	for (const [link, games] of [
		["Download PGN", 4],
		[/^PGN$/, 1],
	]) {
		const [download] = await Promise.all([page.waitForEvent("download"), follow(link)]);
		assert.equal(
			readFileSync(await download.path(), "utf8").match(/^\[Event /gm).length,
			games,
		);
	}
});

test("no view is wider than a phone, and the theme is kept", async () => {
	const [regression] = crucible("regressions");
	await page.setViewportSize({ width: 360, height: 740 });
	for (const hash of [
		"",
		"timeline",
		`timeline?series=${encodeURIComponent(ODD_SERIES)}`,
		"timeline?series=toy/elo",
		"games?name=toy/elo",
		"regressions",
		`regressions/${regression.id}`,
		"bisect",
		"jobs",
		`jobs/${crucible("jobs")[0].id}`,
	]) {
		await visit(hash);
		await page.waitForFunction(() =>
			[document.documentElement, ...document.querySelectorAll(".panel")].every(
				(box) => box.scrollWidth <= box.clientWidth,
			),
		);
	}
	await command("Switch between");
	await page.reload();
	assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
	await page.setViewportSize({ width: 1280, height: 720 });
});

test("the report works from a file, and offers no action", async () => {
	sh(
		'git crucible report -o $T/report.html; git crucible log "$(cat $T/series)" --svg >$T/chart.svg',
	);
	await visit("", `file://${scratch}/report.html`);
	await follow(ODD_SERIES);
	await see("16 values");
	await command("View regressions");
	await see("1 open, 0 resolved");
	await follow("app/size");
	await see(MARKUP, ".culprit-body");
	assert.equal(await page.locator("main button, img").count(), 0);
	await follow("Hunt");
	await see("Probes");
	await page.goto(`file://${scratch}/chart.svg`);
	assert.equal(await page.locator("text.title").first().textContent(), ODD_SERIES);
	assert.equal(await page.locator("parsererror").count(), 0);
});

test("the palette offers only the hunts that can start here", async () => {
	sh(`git crucible add elsewhere/size 1KiB --rev c0; git crucible add elsewhere/size 2KiB --rev c1
		git -c crucible.platform=other crucible add app/size 9KiB --rev c3
		printf '[summary "app/copy"]\\nexecutor = filesize\\nfile = app\\n' >>.crucible
		git crucible run app/copy --rev c0; git crucible run app/copy --no-bisect`);
	assert.equal(crucible("regressions").filter((each) => !each.culprits.length).length, 3);
	await visit("");
	await page.keyboard.press("Control+k");
	await page.keyboard.type("Start hunt");
	await see("Start hunt: app/copy", "dialog");
	assert.equal(await page.locator("dialog").getByRole("option").count(), 1);
});

test("a hunt that fails before it starts says so where it was asked for", async () => {
	sh(`printf '[experiment "app"]\\noverlay = extra\\n' >>.crucible`);
	await visit("regressions");
	await follow("app/copy");
	await press("Start hunt");
	await see("The hunt could not start");
	await see("extra", ".notice");
	await follow("Bisect", "nav");
	await see("extra", ".notice");
	sh("mkdir extra; touch extra/file");
	await press("Retry");
	await see("Done", "h1");
	await follow("Bisect", "nav");
	await see("app/copy", "tbody");
	assert.equal(await page.locator(".notice").count(), 0);
});
