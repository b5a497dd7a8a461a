/** Attributes that keep spell checkers, writing aids, form history and password managers away from a field. */
export const unassisted = {
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: false,
  writingsuggestions: "false",
  "data-gramm": "false",
  "data-1p-ignore": "",
  "data-bwignore": "",
  "data-lpignore": "true",
  "data-form-type": "other",
};
