// The editor's KDML: written from a tree's boxes, or typed with its names completed.

import { completing } from "./completion.js";

const NAME_BEFORE_CARET = /([{":,])\s*([^{}:,=;"]*)$/;
const NAME_AFTER_CARET = /^[^{}:,=;"]*/;

export const kdmlOf = (roots) => roots.map(spelt).join(";");

function spelt({ label, role, quoted, children }) {
  const below = children.length ? `:${children.map(spelt).join()}` : "";
  return `${role ? `${role}=` : ""}${quoted ? `"${label}"` : `{${label}${below}}`}`;
}

/** Offers sememes or roles for the name at the caret. `taken()` is called once one has been put in. */
export function completingKdml(field, { lang, taken, enter }) {
  function typed() {
    const found = NAME_BEFORE_CARET.exec(field.value.slice(0, field.selectionStart));
    return found?.[2] ? { kind: '{"'.includes(found[1]) ? "sememe" : "role", text: found[2] } : null;
  }
  function take(name) {
    const [{ kind, text }, caret] = [typed(), field.selectionStart];
    const end = caret + NAME_AFTER_CARET.exec(field.value.slice(caret))[0].length;
    const ending = kind === "role" && field.value[end] !== "=" ? "=" : "";
    field.setRangeText(name + ending, caret - text.length, end, "end");
    taken();
  }
  return completing(field, { lang, typed, take, enter });
}
