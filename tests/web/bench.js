// The browser's half of tests/bench/dashboard, for the repository in the current directory.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { launch, serve } from "./harness.js";

const ROUNDS = 3;
const TIMELINE = "#/timeline?series=bench/s0";

const browser = await launch();
const page = await browser.newPage();
const times = new Map();

/** From `act` until `selector` has been painted. */
async function time(label, selector, act) {
	const start = performance.now();
	await act();
	await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
	await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
	times.set(label, [...(times.get(label) ?? []), performance.now() - start]);
}

async function open(label, url, selector) {
	await page.goto("about:blank");
	await time(label, selector, () => page.goto(url));
}

async function long(url) {
	await open("timeline as it opens (latest 1,000)", url + TIMELINE, ".plot .line");
	await open("all history, first time", `${url}${TIMELINE}&depth=all`, ".plot .line");
	await open("all history, again", `${url}${TIMELINE}&depth=all`, ".plot .line");
	const track = (await (await fetch(`${url}api/series?name=bench/s0`)).json()).document;
	assert(
		track.dots.some((dot) => dot.value >= 400),
		"thinning has dropped the spike",
	);
	assert(
		track.dots.some((dot) => dot.regression),
		"thinning has dropped the regression",
	);
	const tenth = track.dots.find((dot) => dot.place >= track.count / 10);
	await time("zoom to a tenth", "main[aria-busy=false] .heading button", () =>
		page.goto(`${url}${TIMELINE}&depth=all&from=${track.dots[0].commit}&to=${tenth.commit}`),
	);
	await open("overview", url, ".card");
}

async function wide(url) {
	await open("overview, first time", url, ".card");
	await open("overview, again", url, ".card");
	await time("filter", ".card:only-child, .empty", () =>
		page.getByLabel("Filter series").fill("s999"),
	);
	await time("palette, until it lists series", "#entry-20", () =>
		page.keyboard.press("Control+k"),
	);
	await open("one timeline", url + TIMELINE, ".plot .line");
}

for (let round = 0; round < ROUNDS; round++) {
	const server = await serve({});
	try {
		await { long, wide }[process.argv[2]](server.url);
	} finally {
		await server.stop();
	}
	await time("write the report", "body", () =>
		execFileSync("git-crucible", ["report", "--json"]),
	);
	await open("open the report", `file://${process.cwd()}/crucible-report.html`, ".card");
}
await browser.close();

const row = (label, figure, unit) =>
	console.log(`  ${label.padEnd(40)}${figure.toFixed(0).padStart(6)} ${unit}`);
for (const [label, all] of times) row(label, all.sort((a, b) => a - b)[ROUNDS >> 1], "ms");
row("size of the report", statSync("crucible-report.html").size / 1024, "KiB");
