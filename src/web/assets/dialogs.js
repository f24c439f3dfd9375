// The one modal dialog, and the form for a decision on a regression.
import { app, complaint, post, toast } from "./app.js";
import { byId, h, patch } from "./dom.js";
import { button } from "./parts.js";

/**
 * @import { Regression } from "./documents.js"
 * @import { Child } from "./dom.js"
 */

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

dialog.addEventListener("mousedown", (event) => {
	if (event.target === dialog) dialog.close();
});

/** @param {string} label @param {Child} content */
export function openDialog(label, content) {
	dialog.close();
	dialog.replaceChildren();
	dialog.ariaLabel = label;
	patch(dialog, content);
	dialog.showModal();
}

/** @param {string} value @param {string} name @param {string} meaning */
const resolutionChoice = (value, name, meaning) =>
	h(
		"label.choice",
		null,
		h("input", { type: "radio", name: "how", value, checked: value === "accepted" }),
		h("span", null, h("b", null, name), h("span.muted", null, meaning)),
	);

/** @param {Regression} regression @param {string} action @param {SubmitEvent} event */
async function sendDecision(regression, action, event) {
	event.preventDefault();
	const form = /** @type {HTMLFormElement} */ (event.target);
	try {
		const fields = /** @type {Record<string, string>} */ (
			Object.fromEntries(new FormData(form))
		);
		const { state } = await post(action, { ...fields, id: regression.id });
		dialog.close();
		toast(`${regression.id} is ${state}. 'git crucible push' tells the team.`);
		await app.reload();
	} catch (error) {
		byId("refusal").textContent = complaint(error);
	}
}

/**
 * Asks how and why to resolve an open regression, or why to reopen a resolved one.
 * @param {Regression} regression
 */
export function askDecision(regression) {
	const resolving = regression.state === "open";
	const label = resolving ? "Mark resolved" : "Reopen";
	const onsubmit = (/** @type {SubmitEvent} */ event) =>
		sendDecision(regression, resolving ? "resolve" : "reopen", event);
	openDialog(
		label,
		h(
			"form.decision",
			{ onsubmit },
			h(
				"div",
				null,
				h("h2", null, label),
				h("p.muted", null, `${regression.series} · ${regression.id}`),
			),
			resolving &&
				h(
					"div.choices",
					{ role: "radiogroup", "aria-label": "Resolution" },
					resolutionChoice("accepted", "Accepted", "It is a price worth paying."),
					resolutionChoice("fixed", "Fixed", "A later commit mends it."),
				),
			h(
				"label.field",
				null,
				"Reason",
				h("textarea", { name: "reason", rows: 3, maxlength: 1000, autofocus: true }),
			),
			h("p.worse", { id: "refusal", role: "alert" }),
			h(
				"div.tools",
				null,
				button({ label: "Cancel", run: () => dialog.close() }),
				h("button.button.primary", { type: "submit" }, label),
			),
		),
	);
}
