// The list of regressions, and one in full.
import { act, address, app, capital, isReport, load } from "./app.js";
import { askDecision } from "./dialogs.js";
import { h } from "./dom.js";
import { cancelAction, culpritPanel, huntBadge, searchPanel, unstartedNotice } from "./hunts.js";
import {
	badge,
	button,
	byline,
	commitLine,
	counted,
	delta,
	emptyState,
	facts,
	heading,
	moment,
	panel,
	seriesAddress,
	table,
} from "./parts.js";

/**
 * @import { Action, Page } from "./app.js"
 * @import { Regression, RegressionPage, Regressions } from "./documents.js"
 */

/** @param {Regression} regression */
export const regressionAddress = ({ id }) => address(`regressions/${id}`);

/**
 * A run that hangs has no amount.
 * @param {Regression} regression
 * @param {boolean} [brief]
 */
export const worsening = (regression, brief) =>
	delta(regression, regression.better, brief) ??
	h("span.worse", null, regression.detected.value_text);

/** @param {Regression} regression */
function finding({ culprits, hunt_state }) {
	if (culprits.length) return culprits.map(({ commit }) => commitLine(commit));
	return hunt_state ? huntBadge(hunt_state) : h("span.muted", null, "Not hunted yet");
}

/** @param {Regression[]} regressions @param {number} [most] */
export const regressionTable = (regressions, most) =>
	table(
		[
			"State",
			"Series.name",
			"Change.number",
			"Values.wide",
			"Culprit.grow.wide",
			"Detected.wide",
		],
		regressions,
		(each) => [
			badge(each.state),
			[
				h("a.row", { href: regressionAddress(each) }, each.series),
				h("small.muted", null, each.platform),
			],
			worsening(each, true),
			h("span.muted", null, `${each.baseline.value_text} → ${each.detected.value_text}`),
			finding(each),
			h("span.muted", null, app.commits[each.detected.commit]?.date),
		],
		most,
	);

/** @type {Page<Regressions>} */
export const regressionsPage = {
	load: ({ params }) => load("regressions", { all: params.all }),
	title: () => "Regressions",
	draw({ regressions, elsewhere }) {
		const open = regressions.filter((each) => each.state === "open").length;
		return [
			heading(
				"Regressions",
				`${open} open, ${regressions.length - open} resolved`,
				elsewhere > 0 &&
					!isReport &&
					h(
						"a.button",
						{ href: address("regressions", { all: 1 }) },
						`Show ${elsewhere} on other branches`,
					),
			),
			regressions.length
				? h("section.panel", null, regressionTable(regressions))
				: emptyState(
						"No regressions",
						"None is recorded on HEAD or a tracked branch. To scan the whole history:",
						"git crucible detect",
					),
		];
	},
};

/** @param {RegressionPage} regression @returns {Action[]} */
function regressionActions(regression) {
	if (isReport) return [];
	const open = regression.state === "open";
	const run = () => act("hunt", { id: regression.id });
	return [
		...(regression.huntable
			? [{ label: regression.search ? "Hunt again" : "Start hunt", run }]
			: []),
		{
			label: open ? "Mark resolved" : "Reopen",
			run: () => askDecision(regression),
			primary: open,
		},
	];
}

/** @param {Regression} regression */
function decisionNote({ resolution, reopened }) {
	const decision = resolution ?? reopened;
	return (
		decision &&
		h(
			"div.notice",
			{ class: resolution && "good" },
			h(
				"p",
				null,
				h("b", null, capital(decision.how ?? "reopened")),
				` by ${decision.who} on ${moment(decision.when)}`,
				decision.why && h("q", null, decision.why),
			),
		)
	);
}

/** @param {RegressionPage} regression */
function rangePanel({ range, range_known, search }) {
	const odds = new Map(
		search?.job?.progress?.suspects.map((each) => [each.commit, each.probability]),
	);
	return panel(
		"Suspect range",
		table(["Commit.grow", "Author.wide", "Value.number", "Verdict"], range, (row) => [
			commitLine(row.commit),
			h("span.muted", null, byline(row.commit)),
			row.value_text ?? h("span.muted", null, "–"),
			row.culprit
				? badge("culprit")
				: row.verdict
					? badge(row.verdict)
					: odds.has(row.commit) && badge("suspected"),
		]),
		range_known
			? `${counted(range.length, "commit")}, newest first`
			: "This clone lacks the range, so these are only the probes",
	);
}

/** @param {RegressionPage} regression */
const notHunted = ({ id, measurable, here, platform }) =>
	emptyState(
		"Not hunted yet",
		measurable
			? `A hunt builds commits of the suspect range until it finds the culprit.${here ? "" : ` Run it on ${platform}.`}`
			: ".crucible does not say how to measure this series, so a hunt needs the recipe as flags.",
		`git crucible bisect ${id}${measurable ? "" : " --build CMD --output CMD"}`,
	);

/** @type {Page<RegressionPage>} */
export const regressionPage = {
	live: true,
	load: ({ id }) => load("regression", { id }),
	title: ({ series }) => `Regression of ${series}`,
	actions: (regression) => [
		...regressionActions(regression),
		...(regression.search?.job ? [cancelAction(regression.search.job)] : []),
	],
	draw(regression) {
		const { baseline, detected, search, same_as } = regression;
		const huntTitle = search?.hunt
			? h("a", { href: address(`bisect/${search.hunt.id}`) }, "Hunt")
			: "Hunt";
		return [
			heading(
				[regression.series, badge(regression.state)],
				[
					`Regression ${regression.id} · ${regression.platform}`,
					same_as.map((id) => [
						" · same as ",
						h("a", { href: address(`regressions/${id}`) }, id),
					]),
				],
				[
					h("a.button", { href: seriesAddress(regression) }, "Timeline"),
					regressionActions(regression).map(button),
				],
			),
			decisionNote(regression),
			regression.unstarted.map(unstartedNotice),
			facts([
				["Baseline", baseline.value_text, commitLine(baseline.commit)],
				["Detected", detected.value_text, commitLine(detected.commit)],
				[
					"Change",
					worsening(regression, true),
					regression.relative_text && regression.change_text,
				],
				[
					"Threshold",
					regression.threshold_text,
					[
						`${capital(regression.better)} is better`,
						regression.limit_text && `, limit ${regression.limit_text}`,
					],
				],
			]),
			regression.culprits.map((culprit) => culpritPanel(culprit, regression.better)),
			search ? searchPanel(search, huntTitle) : notHunted(regression),
			rangePanel(regression),
		];
	},
};
