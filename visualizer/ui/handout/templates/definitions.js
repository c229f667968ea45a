"use strict";
// A browser copies a shared layer for each use of it, in view or not, which for a whole course
// takes seconds. So they are set aside before it meets a use, and put back lesson by lesson.
{
  const definitions = document.querySelector("defs");
  const aside = new Map([...definitions.children].map((one) => [`#${one.id}`, one]));
  definitions.replaceChildren();

  const supply = (element) => {
    for (const use of element.querySelectorAll("use")) {
      const wanted = aside.get(use.href.baseVal);
      if (aside.delete(use.href.baseVal)) supply(definitions.appendChild(wanted));
    }
  };
  const nearby = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && supply(entry.target)),
    { rootMargin: "100%" },
  );
  addEventListener("DOMContentLoaded", () => {
    supply(document.querySelector("article"));
    document.querySelectorAll("article").forEach((lesson) => nearby.observe(lesson));
  });
  addEventListener("beforeprint", () => supply(document.querySelector("main")));
}
