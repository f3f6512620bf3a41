// Shows one step at a time. Without this script the page lists them all.

const sections = [...document.querySelectorAll("section")];

const currentStep = () =>
  Math.max(
    0,
    sections.findIndex((section) => `#${section.id}` === location.hash),
  );

function showStep() {
  const current = sections[currentStep()];
  for (const section of sections) section.hidden = section !== current;
  for (const link of document.querySelectorAll("a"))
    link.ariaCurrent = String(link.hash === `#${current.id}`);
  scrollTo(0, 0);
}

addEventListener("hashchange", showStep);
addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const next = move && sections[currentStep() + move];
  if (next) location.hash = next.id;
});
showStep();
