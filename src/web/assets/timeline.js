// One series over history, an engine's matches, and their games.
import { act, address, amended, app, encodeParams, go, isReport, load } from "./app.js";
import { chart, legend, pointer, roleBadge } from "./chart.js";
import { h } from "./dom.js";
import { byUrgency, noMeasurements } from "./overview.js";
import {
	badge,
	branchChooser,
	branchName,
	button,
	byline,
	chooser,
	commitLine,
	counted,
	delta,
	emptyState,
	heading,
	icon,
	panel,
	percent,
	pointDelta,
	shortId,
	table,
} from "./parts.js";
import { regressionAddress, worsening } from "./regressions.js";

/**
 * @import { Action, Page, Params, Route } from "./app.js"
 * @import { Games, Match, NoTrack, Regression, Track } from "./documents.js"
 */

/** @type {[string, string][]} */
const DEPTHS = [
	["100", "Latest 100"],
	["1000", "Latest 1,000"],
	["10000", "Latest 10,000"],
	["all", "All history"],
];
const USUAL_DEPTH = "1000";
const VALUES_SHOWN = 12;

/**
 * Without a series in the address, the one that most needs a look.
 * @param {Route} route
 */
async function loadTrack({ params }) {
	const { series, platform } = params.series
		? params
		: (byUrgency((await load("overview", params)).cards)[0] ?? {});
	if (!series) return null;
	const { branch, from, to, depth = USUAL_DEPTH } = params;
	/** @type {Track | NoTrack} */
	const track = await load("series", { name: series, platform, branch, depth, from, to });
	return track;
}

/** @param {Track} track @returns {Action[]} */
function pickActions(track) {
	if (isReport || !track.measurable || pointer.picks.length < 2) return [];
	const params = {
		series: track.series,
		older: pointer.picks[0].commit,
		newer: pointer.picks[1].commit,
	};
	return [
		{
			label: "Compare A and B",
			run: () => act("compare", params, (id) => address(`jobs/${id}`)),
		},
		{
			label: "Hunt from A to B",
			run: () => act("hunt", params, () => address("bisect")),
			primary: true,
		},
	];
}

/** @param {Track} track */
function pickBar(track) {
	const { picks } = pointer;
	const actions = pickActions(track);
	const command =
		picks.length === 2 &&
		h(
			"code.command",
			null,
			`git crucible bisect --good ${picks[0].commit.slice(0, 10)} --bad ${picks[1].commit.slice(0, 10)} …`,
		);
	return (
		picks.length > 0 &&
		h(
			"div.picks",
			null,
			h(
				"div",
				null,
				picks.map((pick, i) =>
					h(
						"p",
						null,
						h("span.letter", null, "AB"[i]),
						commitLine(pick.commit),
						h("b.nowrap", null, pick.value_text),
					),
				),
			),
			h(
				"div.tools",
				null,
				actions.length
					? actions.map(button)
					: command || h("span.muted", null, "Pick a second commit"),
			),
		)
	);
}

/** @param {Regression} regression */
const openNotice = (regression) =>
	h(
		"div.notice.bad",
		null,
		icon("alert"),
		h(
			"p",
			null,
			h("b", null, "Open regression "),
			worsening(regression, true),
			h(
				"span.muted.wide",
				null,
				` · ${regression.baseline.value_text} → ${regression.detected.value_text}`,
			),
		),
		h("a.button", { href: regressionAddress(regression) }, "View regression"),
	);

/** @param {Track | NoTrack} track */
function trackTools(track) {
	const choose = (/** @type {Params} */ changes) =>
		go(amended({ series: track.series, from: null, to: null, ...changes }));
	const { from, to, depth = USUAL_DEPTH } = app.route.params;
	const platforms = [...new Set([...track.platforms, track.platform ?? ""])].filter(Boolean);
	return [
		Boolean(from || to) && button({ label: "Reset zoom", run: () => choose({}) }),
		platforms.length > 1 &&
			chooser(
				"Platform",
				platforms.map((each) => [each, each]),
				track.platform ?? "",
				(platform) => choose({ platform }),
			),
		branchChooser((branch) => choose({ branch })),
		!isReport &&
			chooser("Measured commits", DEPTHS, depth, (value) => choose({ depth: value })),
	];
}

/** @param {Track} track */
const valuesPanel = (track) =>
	panel(
		"Values",
		table(
			["Commit.grow", ".wide", "Author.wide", "Value.number", "Change.number"],
			[...track.dots].reverse(),
			(dot) => [
				commitLine(dot.commit),
				dot.regression
					? h(
							"a",
							{ href: address(`regressions/${dot.regression}`) },
							roleBadge(track, dot),
						)
					: dot.shift && badge(dot.shift),
				h("span.muted", null, byline(dot.commit)),
				dot.value_text,
				pointDelta(dot, track.better, true),
			],
			VALUES_SHOWN,
		),
		track.dots.length <= track.to - track.from &&
			`Thinned from ${(track.to - track.from + 1).toLocaleString("en")}, keeping the extremes`,
	);

/** @param {Track} track @param {Match[]} matches */
const matchesPanel = ({ series: name, better }, matches) =>
	panel(
		"Matches",
		table(
			[
				"Player.grow",
				"Opponent.wide",
				"Pairs, 0 to 2 points.wide",
				"Lead.number",
				"95% interval.number.wide",
				"LOS.number.wide",
				"Games.number",
			],
			matches,
			(match) => [
				commitLine(match.player),
				shortId(match.opponent),
				h("span.muted", null, match.pairs.join(" · ")),
				delta(match, better) ?? "Even",
				h("span.muted", null, `± ${match.margin_text}`),
				percent(match.los),
				isReport
					? match.games
					: h(
							"a",
							{
								href: address("games", {
									name,
									player: match.player,
									opponent: match.opponent,
								}),
							},
							match.games,
						),
			],
			VALUES_SHOWN,
		),
		!isReport && h("a.button", { href: address("games", { name }) }, "All games"),
	);

/** @param {NoTrack} track */
function noValues(track) {
	const { branch = "HEAD" } = app.route.params;
	const everywhere = amended({ series: track.series, branch: "all" });
	return [
		heading(track.series, track.platform, trackTools(track)),
		branch === "all"
			? emptyState(
					"No values on any branch",
					"To list every series:",
					"git crucible log --all",
				)
			: emptyState(
					`No values on ${branchName(branch)}`,
					h("a", { href: everywhere }, "Look on every branch"),
				),
	];
}

const noSeries = () => [
	heading(
		"Timeline",
		"One series over history.",
		branchChooser((branch) => go(amended({ branch }))),
	),
	noMeasurements(),
];

/** @type {Page<Track | NoTrack | null>} */
export const timelinePage = {
	load: loadTrack,
	title: (track) => track?.series ?? "Timeline",
	actions: (track) => (track && "dots" in track ? pickActions(track) : []),
	draw(track) {
		if (!track) return noSeries();
		if (!("dots" in track)) return noValues(track);
		const { latest } = track;
		return [
			heading(
				track.series,
				`${track.platform} · ${track.better} is better · ${counted(track.count, "value")}`,
				trackTools(track),
			),
			h("div.stack", null, track.open.slice(0, 3).map(openNotice)),
			panel(
				h(
					"span.reading",
					null,
					h("b", null, latest.value_text),
					latest.margin_text && h("span.muted", null, `± ${latest.margin_text}`),
				),
				[chart(track), legend(track), pickBar(track)],
				["Latest, at", shortId(latest.commit)],
			),
			track.matches && matchesPanel(track, track.matches),
			valuesPanel(track),
		];
	},
};

/** @param {Params} params @param {string} file @param {string} text */
const downloadLink = (params, file, text, selector = "a") =>
	h(
		selector,
		{ href: `games.pgn?${encodeParams({ ...app.route.params, ...params })}`, download: file },
		text,
	);

/** @type {Page<Games>} */
export const gamesPage = {
	load: ({ params }) => load("games", params),
	title: () => "Games",
	draw: ({ games, count }) => [
		heading(
			`Games of ${app.route.params.name}`,
			`${counted(count, "game")} played in this clone${games.length < count ? `; the latest ${games.length} are listed` : ""}`,
			[
				h(
					"a.button",
					{ href: address("timeline", { series: app.route.params.name }) },
					"Timeline",
				),
				count > 0 && downloadLink({}, "games.pgn", "Download PGN", "a.button.primary"),
			],
		),
		count
			? h(
					"section.panel",
					null,
					table(
						[
							"Game.wide",
							"White.player",
							"Black.player",
							"Result",
							"Ending.grow.wide",
							"Date.wide",
							".number",
						],
						[...games].reverse(),
						(game) => [
							game.number,
							h("code", null, game.White),
							h("code", null, game.Black),
							h("b", null, game.Result.replaceAll("1/2", "½")),
							game.Termination,
							h("span.muted", null, game.Date.replaceAll(".", "-")),
							downloadLink({ number: game.number }, `game-${game.number}.pgn`, "PGN"),
						],
					),
				)
			: emptyState(
					"No games here",
					"The notes keep only results; the games stay in the clone that played them.",
					"git crucible compare BASE --engine NAME",
				),
	],
};
