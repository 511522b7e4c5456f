// Keys and small conveniences for the review pages. Each page works without them.
"use strict";

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches(TYPING)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const target = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  target.focus({ preventScroll: true });
  target.click();
});

document.querySelector("[data-submits-itself]")?.addEventListener("change", (event) => {
  if (event.target.matches("[type=checkbox]")) event.target.form.requestSubmit();
});

// A long conversation explains only some turns, and a link may point at another.
function explainTarget() {
  const link = document.getElementById(location.hash.slice(1))?.querySelector("[data-explains]");
  if (link) location.replace(link.href);
}
window.addEventListener("hashchange", explainTarget);
explainTarget();
