// The key, which says how to read the page. Its text is in page/key.html.

import { button, isShortcut } from "./dom.js";

const dialog = document.getElementById("key");

export function keyButton(topic) {
  const label = dialog.querySelector(`#key-${topic} h3`).textContent;
  return button("?", null, { class: "help", "data-key": topic, "aria-label": `Key: ${label}` });
}

export function watchKey() {
  function open(topic) {
    dialog.showModal();
    dialog.querySelector(`#key-${topic}`).scrollIntoView();
  }
  addEventListener("click", ({ target }) => {
    if (target.matches("dialog")) target.close();
    else if (target.dataset.key) open(target.dataset.key);
  });
  addEventListener("keydown", (event) => event.key === "?" && isShortcut(event) && open("tree"));
}
