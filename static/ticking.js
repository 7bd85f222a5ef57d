// A checkbox with data-tick-all="NAME" ticks or clears every checkbox of that name.

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.tickAll) return;
  for (const box of document.getElementsByName(target.dataset.tickAll)) box.checked = target.checked;
});
