// The frame around the views, and the loop that keeps them up to date.
import { address, app, complaint, isReport, load, readRoute } from "./app.js";
import { pointer } from "./chart.js";
import { byId, h, patch } from "./dom.js";
import { huntPage, huntsPage } from "./hunts.js";
import { jobPage, jobsPage } from "./jobs.js";
import { overviewPage } from "./overview.js";
import { openPalette, SECTIONS } from "./palette.js";
import { emptyState, icon, moment } from "./parts.js";
import { regressionPage, regressionsPage } from "./regressions.js";
import { gamesPage, timelinePage } from "./timeline.js";

/** @import { Page, Route } from "./app.js" */

const POLL_MILLISECONDS = { busy: 750, idle: 1500 };
const NARROWEST = 240;

/**
 * For each section, its list and the page of one item.
 * @type {Map<string, Page<any>[]>}
 */
const PAGES = new Map(
	Object.entries({
		"": [overviewPage],
		timeline: [timelinePage],
		games: [gamesPage],
		regressions: [regressionsPage, regressionPage],
		bisect: [huntsPage, huntPage],
		jobs: [jobsPage, jobPage],
	}),
);

/** @type {Page<string>} */
const troublePage = {
	load: async () => "There is no such view.",
	title: () => "Not found",
	draw: (message) => emptyState("Nothing to show", message),
};

/** @type {{page: Page<any>, doc: any} | null} */
let shown = null;
let latestLoad = 0;
let isLoading = false;
let outage = "";

/**
 * Storage is refused to some pages, such as a report in a sandbox.
 * @param {string} [theme]
 */
function rememberTheme(theme) {
	try {
		if (theme) localStorage.setItem("theme", theme);
		return localStorage.getItem("theme");
	} catch {
		return null;
	}
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(theme = rememberTheme() ?? (darkSystem.matches ? "dark" : "light")) {
	document.documentElement.dataset.theme = theme;
}

function switchTheme() {
	const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
	rememberTheme(theme);
	applyTheme(theme);
}

const showPalette = () =>
	openPalette([
		...(shown?.page.actions?.(shown.doc) ?? []),
		{ label: "Switch between light and dark", run: switchTheme },
	]);

function topBar() {
	/** @type {Record<string, number | undefined>} */
	const counts = { regressions: app.state?.open, jobs: app.state?.active };
	const section = app.route.section === "games" ? "timeline" : app.route.section;
	return h(
		"header.top",
		{ class: isLoading && "loading" },
		h(
			"a.brand",
			{ href: address("") },
			icon("logo"),
			h("b.subject", null, app.state?.project),
			h("span.muted.wide", null, "crucible"),
		),
		h(
			"nav",
			{ "aria-label": "Views" },
			SECTIONS.map(([path, name]) =>
				h(
					"a",
					{ href: address(path), "aria-current": path === section && "page" },
					name,
					Boolean(counts[path]) && h(`span.count.${path}`, null, counts[path]),
				),
			),
		),
		h(
			"div.tools",
			null,
			isReport && h("small.muted.wide", null, `Report of ${moment(app.state?.time ?? null)}`),
			h(
				"button.button",
				{
					onclick: showPalette,
					"aria-label": "Command palette",
					"aria-keyshortcuts": "Control+K Meta+K",
				},
				icon("search"),
				h("span.wide.muted", null, "Search"),
				h("kbd.wide", null, /Mac/.test(navigator.userAgent) ? "⌘K" : "Ctrl K"),
			),
			h(
				"button.button",
				{ onclick: switchTheme, "aria-label": "Switch between light and dark" },
				icon("theme"),
			),
		),
	);
}

function notices() {
	const shallow =
		app.state?.shallow &&
		"This clone is shallow, so earlier measurements are out of sight; 'git fetch --unshallow' gets the rest.";
	return [outage, app.state?.config_fault, shallow].map(
		(text) =>
			text && h("div.notice.warn", { role: "alert" }, icon("alert"), h("p", null, text)),
	);
}

app.redraw = () => {
	const { section, id } = app.route;
	if (shown)
		document.title = `${shown.page.title(shown.doc)} · ${app.state?.project ?? "git crucible"}`;
	patch(byId("app"), [
		topBar(),
		h(
			"main",
			{ id: "main", tabindex: -1, "aria-busy": String(isLoading) },
			h("div.stack", null, notices()),
			h("div.stack", { "data-key": `${section}/${id}` }, shown?.page.draw(shown.doc)),
		),
	]);
};

/** @param {Route} route */
function enter(route) {
	const place = (/** @type {Route} */ { section, id, params }) =>
		[section, id, params.series, params.platform, params.branch, params.depth].join();
	if (place(route) !== place(app.route)) {
		pointer.picks = [];
		app.unfolded.clear();
	}
	if (shown && (route.section !== app.route.section || route.id !== app.route.id)) {
		scrollTo(0, 0);
		byId("main").focus({ preventScroll: true });
	}
	app.route = route;
}

app.reload = async () => {
	const turn = ++latestLoad;
	const route = readRoute();
	const page = PAGES.get(route.section)?.[route.id ? 1 : 0] ?? troublePage;
	const loaded = await page.load(route).then(
		(doc) => ({ page, doc }),
		(error) => ({ page: troublePage, doc: complaint(error) }),
	);
	if (turn !== latestLoad) return;
	enter(route);
	shown = loaded;
	isLoading = false;
	app.redraw();
};

/** Jobs move without touching the notes, so a live view also follows them. */
async function poll() {
	const [before, wasOut] = [app.state, outage];
	try {
		const state = (app.state = await load("state"));
		outage = "";
		const jobsMoved = state.active || before?.active || state.jobs !== before?.jobs;
		const isStale = before && (state.stamp !== before.stamp || (jobsMoved && shown?.page.live));
		if (wasOut || isStale) await app.reload();
	} catch (error) {
		outage = complaint(error);
	}
	app.redraw();
	if (isReport) return;
	// A hidden tab gets no frames, so it asks nothing of a machine that may be timing something.
	setTimeout(
		() => requestAnimationFrame(poll),
		app.state?.active ? POLL_MILLISECONDS.busy : POLL_MILLISECONDS.idle,
	);
}

function navigate() {
	isLoading = true;
	app.redraw();
	app.reload();
}

applyTheme();
darkSystem.onchange = () => applyTheme();
addEventListener("hashchange", navigate);
addEventListener("keydown", (event) => {
	if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
	event.preventDefault();
	showPalette();
});
poll();
navigate();
new ResizeObserver(([{ contentRect }]) => {
	const width = Math.max(Math.floor(contentRect.width) - 2, NARROWEST);
	if (width === app.width) return;
	app.width = width;
	requestAnimationFrame(app.redraw);
}).observe(byId("main"));
