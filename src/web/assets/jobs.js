// The queue, the worker's slots, and one job with its log.
import { address, load } from "./app.js";
import { h } from "./dom.js";
import { cancelAction, retryAction } from "./hunts.js";
import { badge, button, counted, emptyState, heading, moment, panel, table } from "./parts.js";

/**
 * @import { Action, Page } from "./app.js"
 * @import { Job, JobPage, Jobs } from "./documents.js"
 */

const IDLE_SLOTS_SHOWN = 8;

/** @param {Job} job */
export const isActive = (job) => job.state === "running" || job.state === "queued";

/** @param {Job} job @returns {Action[]} */
export function jobActions(job) {
	if (isActive(job)) return [cancelAction(job)];
	return job.state === "done" ? [] : [retryAction(job)];
}

/** @param {Job} job */
const jobLink = (job) =>
	h("a.row", { href: address(`jobs/${job.id}`), title: job.title }, job.title);

/** @param {Job} job */
const jobRemark = (job) => (job.failure ?? job.status ?? "").split("\n")[0];

/** @param {string} text */
const withJobLinks = (text) =>
	text
		.split(/\b(j[0-9a-f]{8})\b/)
		.map((part, i) => (i % 2 ? h("a", { href: address(`jobs/${part}`) }, part) : part));

/** @param {Job[]} jobs @param {boolean} withActions */
const jobTable = (jobs, withActions) =>
	table(["State", "Job.grow", "Started.wide", "Time.number.wide", ".number"], jobs, (job) => [
		badge(job.state),
		[jobLink(job), h("small.muted", null, jobRemark(job))],
		h("span.muted", null, moment(job.started)),
		job.seconds > 0 && job.seconds_text,
		withActions && h("span.above", { "data-key": job.id }, jobActions(job).map(button)),
	]);

/** @param {Jobs} queue */
function slotCards({ jobs, slots }) {
	const busy = jobs.filter((job) => job.slotted);
	const length = Math.max(busy.length, Math.min(slots, IDLE_SLOTS_SHOWN));
	return h(
		"div.cards",
		null,
		Array.from({ length }, (_, i) =>
			h(
				"article.card.slot",
				{ class: !busy[i] && "idle" },
				h(
					"div.spread",
					null,
					h("small.muted", null, `Slot ${i + 1}`),
					badge(busy[i] ? "running" : "idle"),
				),
				h("h3", null, busy[i] ? jobLink(busy[i]) : "Free"),
				h(
					"small.muted",
					null,
					busy[i] ? jobRemark(busy[i]) : "It takes the next job in the queue",
				),
			),
		),
	);
}

/** @type {Page<Jobs>} */
export const jobsPage = {
	live: true,
	load: () => load("jobs"),
	title: () => "Jobs",
	draw(queue) {
		const [active, over] = [
			queue.jobs.filter(isActive),
			queue.jobs.filter((job) => !isActive(job)),
		];
		const waiting = active.filter((job) => job.state === "queued").length;
		return [
			heading(
				"Jobs",
				`${active.length - waiting} running · ${waiting} queued · ${counted(queue.slots, "worker slot")}`,
			),
			waiting > 0 &&
				!queue.worker &&
				h(
					"div.notice",
					null,
					h(
						"p",
						null,
						"No worker is running. ",
						h("code", null, "git crucible work"),
						" empties the queue.",
					),
				),
			slotCards(queue),
			active.length > 0 && panel("Queue", jobTable(active, true)),
			over.length > 0 && panel("Finished", jobTable(over, true)),
			!queue.jobs.length &&
				emptyState(
					"No jobs yet",
					"To measure each new commit, unattended:",
					"git crucible watch",
				),
		];
	},
};

/** @type {Page<JobPage>} */
export const jobPage = {
	live: true,
	load: ({ id }) => load("job", { id }),
	title: ({ id }) => `Job ${id}`,
	actions: jobActions,
	draw: (job) => [
		heading(
			[`Job ${job.id}`, badge(job.state)],
			[
				h("code", null, job.title),
				` · ${moment(job.started)}`,
				job.seconds > 0 && ` · ${job.seconds_text}`,
			],
			[
				job.parent && h("a.button", { href: address(`jobs/${job.parent}`) }, "Parent job"),
				job.hunt && h("a.button", { href: address(`bisect/${job.hunt}`) }, "Hunt"),
				job.engines.map((name) =>
					h("a.button", { href: address("games", { name }) }, "Games"),
				),
				jobActions(job).map(button),
			],
		),
		jobRemark(job) &&
			h(
				"div.notice",
				{ class: job.failure && "bad" },
				h("p", null, withJobLinks(jobRemark(job))),
			),
		// The box is laid out from its end, so it follows a growing log until the reader scrolls up.
		panel(
			"Log",
			h(
				"div.log",
				{ tabindex: 0, role: "log", "aria-live": "off" },
				h("pre", null, job.log ? withJobLinks(job.log) : "Nothing has been logged."),
			),
			job.log_is_cut && [
				"Only its end; all of it:",
				h("code", null, `git crucible show ${job.id}`),
			],
		),
		job.builds.length > 0 && panel("Builds", jobTable(job.builds, false)),
	],
};
