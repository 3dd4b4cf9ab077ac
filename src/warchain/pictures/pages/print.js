// Paper cannot be clicked, so folded sections are opened while a page is printed.

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const unfold = (open) => folded.forEach((each) => (each.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
