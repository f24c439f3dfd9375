// A track as a chart: hover or arrow keys for a commit, drag to zoom, click or Enter to pick.
import { address, amended, app, capital, go, isReport } from "./app.js";
import { h } from "./dom.js";
import {
	badge,
	byline,
	commitLine,
	counted,
	legendEntry,
	pointDelta,
	polyline,
	scale,
	traced,
} from "./parts.js";

/**
 * @import { Dot, Landmark, Track } from "./documents.js"
 * @typedef {ReturnType<typeof layOut>} Layout
 */

const LETTER_WIDTH = 7;
const SHORTEST_DRAG = 8;
const TIP_WIDTH = 300;

export const pointer = {
	/** @type {string | null} the commit under the pointer or the keyboard's cursor */
	commit: null,
	/** @type {number[] | null} where a drag began, and where it is */
	drag: null,
	/** @type {Dot[]} at most two, the older first */
	picks: [],
};

/**
 * A report cannot ask for a part of the track, so the frame comes from the address.
 * @param {Track} track
 */
function layOut(track) {
	const placeOf = (/** @type {string} */ commit) =>
		track.dots.find((dot) => dot.commit === commit)?.place;
	const to = placeOf(app.route.params.to) ?? track.to;
	const from = Math.min(placeOf(app.route.params.from) ?? track.from, to);
	const shown = (/** @type {Dot[]} */ dots) =>
		dots.filter((dot) => dot.place >= from && dot.place <= to);
	const { width } = app;
	const height = width < 600 ? 300 : 420;
	const left = 20 + LETTER_WIDTH * Math.max(...track.ticks.map((tick) => tick.label.length));
	const [right, top, bottom] = [width - 24, 48, height - 34];
	return {
		from,
		to,
		width,
		height,
		left,
		right,
		top,
		bottom,
		dots: shown(track.dots),
		runs: traced(track.strokes, track.dots).map(shown),
		x: scale([from, to], [left, right]),
		placeAt: scale([left, right], [from, to]),
		y: scale([track.ticks[0].at, track.ticks[track.ticks.length - 1].at], [bottom, top]),
	};
}

/**
 * Those of `labels` that have room, each moved inside the chart.
 * @param {Layout} layout
 * @param {{x: number, text: string}[]} labels
 */
function spaced(layout, labels, gap = 14) {
	let taken = -Infinity;
	return labels.flatMap((label) => {
		const half = (label.text.length * LETTER_WIDTH) / 2;
		const middle = Math.max(Math.min(label.x, layout.width - half - 6), half);
		if (middle - half < taken) return [];
		taken = middle + half + gap;
		return [{ ...label, middle }];
	});
}

/** @param {Layout} layout @param {Landmark[]} landmarks */
const inFrame = ({ from, to }, landmarks) =>
	landmarks.filter((each) => each.to >= from && each.from <= to);

/** @param {Track} track @param {Layout} layout */
function drawAxes(track, layout) {
	const { x, y, left, right, top, bottom } = layout;
	const dates = layout.dots
		.map((dot) => ({ x: x(dot.place), text: app.commits[dot.commit]?.date ?? "" }))
		.filter((date, i, all) => date.text !== all[i - 1]?.text);
	const tags = inFrame(layout, track.tags).map((tag) => ({ x: x(tag.from), text: tag.name }));
	return [
		track.ticks.map((tick) => [
			h("path.grid", { d: `M${left} ${y(tick.at)}H${right}` }),
			h("text.end", { x: left - 10, y: y(tick.at) + 4 }, tick.label),
		]),
		spaced(layout, dates, 60).map((date) => [
			h("path.grid", { d: `M${date.x} ${bottom}v5` }),
			h("text.middle", { x: date.middle, y: bottom + 21 }, date.text),
		]),
		spaced(layout, tags).map((tag) => [
			h("path.tag", { d: `M${tag.x} ${top - 18}V${bottom}` }),
			h("text.middle.strong", { x: tag.middle, y: top - 24 }, tag.text),
		]),
	];
}

/** @param {Track} track @param {Layout} layout */
function drawRanges(track, layout) {
	const { x, from, to, top, bottom } = layout;
	return inFrame(layout, track.ranges).map((range) => {
		const start = x(Math.max(range.from, from));
		const width = Math.max(x(Math.min(range.to, to)) - start, 3);
		return h("rect.range", {
			class: range.resolved && "resolved",
			x: start,
			y: top,
			width,
			height: bottom - top,
		});
	});
}

/** @param {Track} track @param {Layout} layout */
const drawCulprits = (track, layout) =>
	inFrame(layout, track.culprits).map((culprit) =>
		h(
			"a",
			{
				href: address(`regressions/${culprit.name}`),
				"aria-label": `Culprit of ${culprit.name}`,
			},
			h("title", null, `Culprit of ${culprit.name}: ${app.commits[culprit.commit]?.subject}`),
			h("path.culprit", {
				class: culprit.resolved && "resolved",
				d: `M${layout.x(culprit.from)} ${layout.top}l-7-12h14z`,
			}),
		),
	);

/** @param {Dot} dot @param {Layout} layout */
function drawDot(dot, { x, y, dots, right, left }) {
	const [cx, cy] = [x(dot.place), y(dot.value)];
	if (dot.shift) return h(`path.shift.${dot.shift}`, { d: `M${cx} ${cy - 6}l6 6-6 6-6-6z` });
	const alone = dots.length * 9 < right - left || dot.recipe_changed;
	return alone && h("circle.dot", { cx, cy, r: 3 });
}

/** @param {Layout} layout */
function drawValues(layout) {
	const { x, y, runs } = layout;
	const edge = (/** @type {Dot[]} */ run, /** @type {"low" | "high" | "value"} */ side) =>
		run.map((dot) => [x(dot.place), y(dot[side] ?? dot.value)]);
	return [
		h("path.band", {
			d: runs
				.map((run) => polyline([...edge(run, "high"), ...edge(run, "low").reverse()]))
				.join(""),
		}),
		h("path.line", { d: runs.map((run) => polyline(edge(run, "value"))).join("") }),
		h(
			"g",
			null,
			layout.dots.map((dot) => drawDot(dot, layout)),
		),
	];
}

/** @param {Layout} layout @param {Dot | undefined} current */
function drawPointer({ x, y, top, bottom, from, to, dots }, current) {
	const { drag } = pointer;
	// New commits move the places of old ones.
	const picks = pointer.picks.map(
		(pick) => dots.find((dot) => dot.commit === pick.commit) ?? pick,
	);
	return [
		picks.map(
			(pick, i) =>
				pick.place >= from &&
				pick.place <= to && [
					h("circle.pick", { cx: x(pick.place), cy: y(pick.value), r: 10 }),
					h("text.middle.picked", { x: x(pick.place), y: y(pick.value) + 4 }, "AB"[i]),
				],
		),
		drag &&
			h("rect.drag", {
				x: Math.min(...drag),
				y: top,
				width: Math.abs(drag[1] - drag[0]),
				height: bottom - top,
			}),
		current && [
			h("path.cursor", { d: `M${x(current.place)} ${top}V${bottom}` }),
			h("circle.ring", { cx: x(current.place), cy: y(current.value), r: 5 }),
		],
	];
}

/**
 * Of a dot that has a regression.
 * @param {Track} track
 * @param {Dot} dot
 */
export function roleBadge(track, dot) {
	if (track.ranges.some((range) => range.name === dot.regression && range.resolved))
		return badge("resolved");
	return badge(
		track.culprits.some((culprit) => culprit.commit === dot.commit) ? "culprit" : "regression",
	);
}

/** @param {Track} track @param {Layout} layout @param {Dot} dot */
function drawTip(track, layout, dot) {
	const at = layout.x(dot.place);
	const left = Math.max(
		at > layout.width / 2
			? at - TIP_WIDTH - 14
			: Math.min(at + 14, layout.width - TIP_WIDTH - 4),
		4,
	);
	const side = layout.y(dot.value) > layout.height / 2 ? `top:${layout.top}px` : "bottom:44px";
	return h(
		"div.tip",
		{ style: `left:${left}px;${side};width:${TIP_WIDTH}px` },
		h(
			"p.reading",
			null,
			h("b", null, dot.value_text),
			dot.margin_text && ` ± ${dot.margin_text}`,
			pointDelta(dot, track.better),
		),
		commitLine(dot.commit),
		h("p.muted", null, byline(dot.commit), dot.runs && ` · ${counted(dot.runs, "sample")}`),
		dot.regression && h("p", null, roleBadge(track, dot), " ", dot.regression),
		dot.reason && h("p.muted", null, `${capital(dot.reason)}.`),
		dot.recipe_changed && h("p.muted", null, "The recipe changed here."),
	);
}

/** @param {Dot | undefined} dot */
function togglePick(dot) {
	const others = pointer.picks.filter((pick) => pick.commit !== dot?.commit);
	const adding = dot && others.length === pointer.picks.length;
	pointer.picks = (adding ? [...(others.length < 2 ? others : []), dot] : others).sort(
		(a, b) => a.place - b.place,
	);
}

/**
 * The address names commits, since places move when values arrive.
 * @param {Track} track @param {number} from @param {number} to
 */
function zoom(track, from, to) {
	const [oldest, newest] = track.wider;
	const known = [oldest, ...track.dots, newest];
	const first = known.filter(({ place }) => place <= from).pop() ?? oldest;
	const last = known.find(({ place }) => place >= to) ?? newest;
	const whole = last.place - first.place === track.count - 1;
	if (first.place < last.place)
		go(amended(whole ? { from: null, to: null } : { from: first.commit, to: last.commit }));
}

/** @param {Track} track @param {Layout} layout @param {PointerEvent} event */
function onPointer(track, layout, event) {
	const svg = /** @type {SVGElement} */ (event.currentTarget);
	const at = Math.min(
		Math.max(event.clientX - svg.getBoundingClientRect().left, layout.left),
		layout.right,
	);
	const away = (/** @type {Dot} */ dot) => Math.abs(layout.x(dot.place) - at);
	const nearest = layout.dots.reduce(
		(best, dot) => (away(dot) < away(best) ? dot : best),
		layout.dots[0],
	);
	const { drag } = pointer;
	pointer.commit = nearest?.commit;
	if (
		event.type === "pointerdown" &&
		!event.button &&
		!(/** @type {Element} */ (event.target).closest("a"))
	) {
		svg.setPointerCapture(event.pointerId);
		pointer.drag = [at, at];
	} else if (drag && event.type === "pointerup") {
		pointer.drag = null;
		if (Math.abs(at - drag[0]) < SHORTEST_DRAG) togglePick(nearest);
		else
			zoom(
				track,
				layout.placeAt(Math.min(at, drag[0])),
				layout.placeAt(Math.max(at, drag[0])),
			);
	} else if (drag) {
		drag[1] = at;
	}
	app.redraw();
}

/** @param {Track} track @param {Layout} layout @param {KeyboardEvent} event */
function onChartKey(track, { dots, from, to }, event) {
	const index = dots.findIndex((dot) => dot.commit === pointer.commit);
	const moveTo = (/** @type {number} */ i) =>
		(pointer.commit = dots[Math.min(Math.max(i, 0), dots.length - 1)]?.commit);
	const step = (/** @type {number} */ by) =>
		moveTo(index < 0 ? Infinity : index + by * (event.shiftKey ? 10 : 1));
	const middle = dots[index]?.place ?? (from + to) / 2;
	/** @type {Record<string, () => unknown>} */
	const keys = {
		ArrowLeft: () => step(-1),
		ArrowRight: () => step(1),
		Home: () => moveTo(0),
		End: () => moveTo(Infinity),
		Enter: () => togglePick(dots[index]),
		Escape: () => (pointer.picks = []),
		"+": () => zoom(track, middle - (to - from) / 4, middle + (to - from) / 4),
		"-": () => zoom(track, from - (to - from) / 2, to + (to - from) / 2),
	};
	if (
		!keys[event.key] ||
		event.ctrlKey ||
		event.metaKey ||
		event.altKey ||
		event.target !== event.currentTarget
	)
		return;
	event.preventDefault();
	keys[event.key]();
	app.redraw();
}

function dropPointer() {
	pointer.commit = pointer.drag = null;
	// A blur can come in the middle of drawing, when the chart is removed.
	queueMicrotask(app.redraw);
}

/** @param {Track} track */
export function chart(track) {
	const layout = layOut(track);
	const current = layout.dots.find((dot) => dot.commit === pointer.commit);
	const follow = (/** @type {PointerEvent} */ event) => onPointer(track, layout, event);
	const props = {
		width: layout.width,
		height: layout.height,
		tabindex: 0,
		role: "application",
		"aria-label": `${track.series} by commit. Arrow keys move, Enter picks, plus and minus zoom.`,
		onpointerdown: follow,
		onpointermove: follow,
		onpointerup: follow,
		onpointercancel: dropPointer,
		onpointerleave: (/** @type {PointerEvent} */ event) =>
			event.pointerType !== "touch" && dropPointer(),
		onblur: dropPointer,
		onkeydown: (/** @type {KeyboardEvent} */ event) => onChartKey(track, layout, event),
	};
	return h(
		"div.chart",
		null,
		h(
			"svg.plot",
			props,
			h(
				"g",
				null,
				drawAxes(track, layout),
				drawRanges(track, layout),
				drawValues(layout),
				drawCulprits(track, layout),
			),
			h("g.overlay", null, drawPointer(layout, current)),
		),
		h(
			"div",
			{ "aria-live": "polite" },
			current && !pointer.drag && drawTip(track, layout, current),
		),
	);
}

/** @param {Track} track */
export function legend(track) {
	const has = (/** @type {(dot: Dot) => unknown} */ test) => track.dots.some(test);
	const [square, diamond] = ["M0 1h14v12H0z", "M7 1l6 6-6 6-6-6z"];
	return h(
		"ul.legend",
		null,
		has((dot) => dot.low !== undefined) &&
			legendEntry("band", square, track.matches ? "95% interval" : "Middle 80% of samples"),
		track.ranges.length > 0 && legendEntry("range", square, "Suspect range"),
		track.culprits.some((each) => !each.resolved) &&
			legendEntry("culprit", "M7 13 1 2h12z", "Culprit"),
		track.culprits.some((each) => each.resolved) &&
			legendEntry("culprit.resolved", "M7 13 1 2h12z", "Culprit, resolved"),
		has((dot) => dot.shift === "improvement") &&
			legendEntry("shift.improvement", diamond, "Improvement"),
		has((dot) => dot.shift === "suspected") &&
			legendEntry("shift.suspected", diamond, "Suspected"),
		h(
			"li.hint",
			null,
			`Drag to zoom${isReport ? "" : " · click two commits to hunt or compare"}`,
		),
	);
}
