import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{
		languageOptions: { globals: globals.browser },
		rules: {
			eqeqeq: "error",
			"prefer-const": "error",
			"no-var": "error",
			"max-lines-per-function": ["error", 60],
			"no-restricted-properties": [
				"error",
				...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
					property,
				})),
			],
		},
	},
	{ files: ["tests/**"], languageOptions: { globals: globals.node } },
];
