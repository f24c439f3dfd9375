// Views describe elements, and patch() makes the page match, so that a live view keeps its focus,
// its selection and its scrolling. Text only ever becomes a text node or an attribute's value.

/**
 * @typedef {{tag: string, props: Record<string, any>, children: (Shape | string)[]}} Shape
 * @typedef {Shape | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Record<string, any>>} */
const appliedProps = new WeakMap();

/** @param {Child} child @param {(Shape | string)[]} into */
function flatten(child, into = []) {
	if (Array.isArray(child)) child.forEach((each) => flatten(each, into));
	else if (typeof child === "number") into.push(String(child));
	else if (child && child !== true) into.push(child);
	return into;
}

/**
 * @param {string} selector a tag and its classes, as in "a.button.primary"
 * @param {Record<string, any> | null} [props] attributes, and handlers such as `onclick`
 * @param {Children} children
 * @returns {Shape}
 */
export function h(selector, props, ...children) {
	const [tag, ...classes] = selector.split(".");
	const names = [...classes, props?.class].filter(Boolean).join(" ");
	return { tag, props: { ...props, class: names || null }, children: flatten(children) };
}

/** @param {any} element @param {Record<string, any>} props */
function applyProps(element, props) {
	const old = appliedProps.get(element) ?? {};
	for (const name of Object.keys({ ...old, ...props })) {
		const value = props[name];
		if (value === old[name]) continue;
		if (name.startsWith("on")) element[name] = value;
		else if (name === "style") element.style.cssText = value ?? "";
		else if (name === "selected") element.selected = value;
		else if (value === false || value === null || value === undefined)
			element.removeAttribute(name);
		else element.setAttribute(name, value === true ? "" : value);
	}
	appliedProps.set(element, props);
}

/** @param {Element} parent @param {Shape | string} shape */
function createNode(parent, shape) {
	if (typeof shape === "string") return document.createTextNode(shape);
	return shape.tag === "svg" || parent.namespaceURI === SVG
		? document.createElementNS(SVG, shape.tag)
		: document.createElement(shape.tag);
}

/** @param {Node} node @param {Shape | string} shape */
function canBecome(node, shape) {
	if (typeof shape === "string") return node instanceof Text;
	const sameKey = appliedProps.get(node)?.["data-key"] === shape.props["data-key"];
	return node instanceof Element && node.localName === shape.tag && sameKey;
}

/** @param {Element} parent @param {Child} content */
export function patch(parent, content) {
	const shapes = flatten(content);
	const nodes = [...parent.childNodes];
	shapes.forEach((shape, i) => {
		const node = nodes[i] && canBecome(nodes[i], shape) ? nodes[i] : createNode(parent, shape);
		if (typeof shape !== "string") {
			applyProps(node, shape.props);
			patch(/** @type {Element} */ (node), shape.children);
		} else if (node.nodeValue !== shape) {
			node.nodeValue = shape;
		}
		if (!nodes[i]) parent.append(node);
		else if (node !== nodes[i]) nodes[i].replaceWith(node);
	});
	nodes.slice(shapes.length).forEach((node) => node.remove());
}

/** @param {string} id of an element of page.html */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
