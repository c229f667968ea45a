"use strict";
// The pages can be read without this. It adds the keys, taps on a picture, the address and copying.
document.documentElement.classList.add("scripted");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isFolded = (element) => element.parentElement.closest("details:not([open])");
const UNDER_HEADER = 90;

// Where the keys lead: the contents, pages, answers that are still hidden, and each lesson's code.
function places() {
  return all("#contents, .page, .answer:not([open], .fix) > summary, .code").filter(
    (place) => !isFolded(place.matches("summary") ? place.parentElement : place),
  );
}

// The place that was last gone to while it is in view, and else the first that mostly is.
function here() {
  const shown = (place) => {
    const { top, bottom, height } = place.getBoundingClientRect();
    return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
  };
  const found = places();
  const focused = found.find((place) => place.contains(document.activeElement));
  if (focused && shown(focused) > 0.4) return focused;
  const inView = found.filter((place) => shown(place) > 0);
  return inView.find((place) => shown(place) > 0.4) ?? inView.at(-1) ?? found.at(-1);
}

function goTo(place) {
  place.focus({ preventScroll: true });
  place.scrollIntoView({ block: place.matches("summary") ? "nearest" : "start" });
  remember();
}

function reveal(fold) {
  fold.open = true;
  goTo(fold.children[1]);
}

// An arrow comes to a page's nearest step, so that none is passed over. Other keys come to its own.
function turn(by, isArrow) {
  const place = here();
  const isFocused = place.contains(document.activeElement);
  if (by > 0 && isFocused && place.matches("summary")) return reveal(place.parentElement);
  const isAhead = by > 0 && !isFocused && place.getBoundingClientRect().top > UNDER_HEADER;
  const found = places();
  const next = isAhead ? place : found[found.indexOf(place) + by];
  if (!next) return;
  const buttons = all(".steps input", next);
  const first = isArrow ? buttons.at(by > 0 ? 0 : -1) : buttons.find((one) => one.defaultChecked);
  if (first) first.checked = true;
  goTo(next);
}

function step(page, by, wraps) {
  const buttons = all(".steps input", page);
  const at = buttons.findIndex((button) => button.checked) + by;
  const next = buttons[wraps ? at % buttons.length : at];
  if (next) next.checked = true;
  return next;
}

addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const place = here();
  const isArrow = event.key.startsWith("Arrow");
  // What is taller than the screen, or scrolls sideways, keeps the browser's own keys.
  const { top, bottom } = place.getBoundingClientRect();
  const hasMore = by > 0 ? bottom > innerHeight + 60 && top < UNDER_HEADER : top < -60;
  if (isArrow ? event.target.matches(".panel") : hasMore) return;
  event.preventDefault();
  const stepped = isArrow && step(place, by, false);
  if (!stepped) return turn(by, isArrow);
  stepped.focus({ preventScroll: true });
  if (bottom - top <= innerHeight) place.scrollIntoView({ block: "nearest" });
});

addEventListener("click", (event) => {
  const fold = event.target.closest(".answer > summary")?.parentElement;
  const page = event.target.closest("figure")?.parentElement;
  if (fold) {
    event.preventDefault();
    reveal(fold);
  } else if (page && getSelection().isCollapsed) step(page, 1, true);
});

// The address names the page in view, and the history keeps which answers are open.
function remember() {
  const place = here();
  const { id } = place.matches("summary") ? place.parentElement.previousElementSibling : place;
  history.replaceState(all(".answer[open]").map((fold) => fold.id), "", `#${id}`);
}

function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let fold; (fold = isFolded(target)); ) fold.open = true;
  goTo(target.matches("article") ? target.querySelector(".page") : target);
}

let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(remember, 100);
});
addEventListener("hashchange", followAddress);
history.scrollRestoration = "manual";
for (const fold of all(".answer")) fold.open = (history.state ?? []).includes(fold.id);
followAddress();

const answers = document.getElementById("answers");
answers.hidden = !document.querySelector(".answer");
answers.addEventListener("click", () => {
  const shows = answers.textContent.startsWith("Show");
  const place = here();
  for (const fold of all(".answer")) fold.open = shows;
  answers.textContent = shows ? "Hide all answers" : "Show all answers";
  answers.parentElement.hidePopover();
  const isGone = place.matches("summary") || isFolded(place);
  goTo(isGone ? place.closest("article").querySelector(".page") : place);
});

for (const file of all(".file")) {
  const code = file.querySelector("code");
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  file.querySelector("summary").after(button);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain http has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}

// Paper has every page, and the code.
let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  for (const fold of folded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of folded) fold.open = false;
});
