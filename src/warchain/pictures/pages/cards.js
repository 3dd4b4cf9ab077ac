// The faces of playing cards, drawn in SVG on a card of 100 by 140, so that no font is needed.

// Each suit fills a square from -10 to 10.
const SUITS = {
  S: "M0-10C3-5 9-2 9 2.5C9 7 3.5 8 1 4.5C1.2 7 2 9 3.5 10H-3.5C-2 9-1.2 7-1 4.5C-3.5 8-9 7-9 2.5C-9-2-3-5 0-10Z",
  H: "M0 10C-3 5-9.5 1-9.5-4.5C-9.5-10.5-1.5-11 0-5C1.5-11 9.5-10.5 9.5-4.5C9.5 1 3 5 0 10Z",
  D: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
  C: "M-2.7-1.8A4.6 4.6 0 1 1 2.7-1.8A4.6 4.6 0 1 1 .9 4.2Q1.2 8.5 3.5 10H-3.5Q-1.2 8.5-.9 4.2A4.6 4.6 0 1 1-2.7-1.8Z",
};
const LEFT = 39, CENTRE = 50, RIGHT = 61;
const column = (x, ...heights) => heights.map((y) => [x, y]);
const sides = (...heights) => [...column(LEFT, ...heights), ...column(RIGHT, ...heights)];
const PIPS = {
  2: column(CENTRE, 30, 110),
  3: column(CENTRE, 30, 70, 110),
  4: sides(30, 110),
  5: [...sides(30, 110), [CENTRE, 70]],
  6: sides(30, 70, 110),
  7: [...sides(30, 70, 110), [CENTRE, 50]],
  8: [...sides(30, 70, 110), ...column(CENTRE, 50, 90)],
  9: [...sides(28, 56, 84, 112), [CENTRE, 70]],
  10: [...sides(28, 56, 84, 112), ...column(CENTRE, 42, 98)],
};
const HATS = {
  J: "M38 40Q36 29 50 29Q60 29 69 23Q67 33 62 40Z",
  Q: "M39 40L36 29Q42 35 44 27Q47 33 50 24Q53 33 56 27Q58 35 64 29L61 40Z",
  K: "M38 40L35 24L43 31L50 21L57 31L65 24L62 40Z",
  "*": "M39 40Q37 31 29 35Q33 22 45 32Q45 24 50 19Q55 24 55 32Q67 22 71 35Q63 31 61 40Z",
};

/** An SVG element. Text goes in as text, and never as markup. */
function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function pip(suit, x, y, size) {
  const turn = y > 70 ? 180 : 0;
  return shape("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size}) rotate(${turn})` });
}

/** The same drawing twice, once upside down, as on a real card. */
function bothWays(...parts) {
  const half = shape("g", {}, ...parts);
  return [half, shape("g", { transform: "rotate(180 50 70)" }, half.cloneNode(true))];
}

function court(rank) {
  const hair = { Q: "M39 39Q33 52 36 60H64Q67 52 61 39Z", J: "M39 39L37 52H63L61 39Z" }[rank];
  return [
    shape("rect", { x: 27, y: 15, width: 46, height: 110, rx: 3, class: "panel" }),
    ...bothWays(
      shape("path", { d: hair ?? "M40 39V48H60V39Z", class: "hair" }),
      shape("path", { d: "M28 70Q30 56 50 55Q70 56 72 70Z" }),
      shape("path", { d: "M42 56L50 68L58 56Z", class: "gold" }),
      shape("ellipse", { cx: 50, cy: 46, rx: 9, ry: 11, class: "skin" }),
      shape("path", { d: rank === "K" ? "M41 48Q50 54 59 48Q58 60 50 63Q42 60 41 48Z" : "", class: "hair" }),
      shape("path", { d: "M46 44.5v1M54 44.5v1M47.5 51.5q2.5 1.5 5 0", class: "features" }),
      shape("path", { d: HATS[rank], class: "QK".includes(rank) ? "gold" : "" }),
    ),
  ];
}

function corner(text, suit) {
  if (text === "*") {
    return [..."JOKER"].map((letter, n) => shape("text", { x: 14, y: 22 + 17 * n, "font-size": 19 }, letter));
  }
  const squeezed = text.length > 1 ? { textLength: 27, lengthAdjust: "spacingAndGlyphs" } : {};
  return [shape("text", { x: 16, y: 29, "font-size": 29, ...squeezed }, text), pip(suit, 16, 44, 0.85)];
}

function centre(text, suit) {
  if (text in HATS) return court(text);
  if (text in PIPS) return PIPS[text].map(([x, y]) => pip(suit, x, y, 0.95));
  if (text === "A" || text === "1") return [pip(suit, CENTRE, 70, 2.3)];
  const squeezed = text.length > 2 ? { textLength: 56, lengthAdjust: "spacingAndGlyphs" } : {};
  return [shape("text", { x: CENTRE, y: 83, "font-size": 36, ...squeezed }, text)];
}

/** A card, face up. The rank "*" is a joker, and `name` is read out by screen readers. */
function drawCard(rank, suit, name) {
  const colour = "HD".includes(suit) ? "red" : "black";
  return shape(
    "svg",
    { viewBox: "0 0 100 140", class: `card ${colour}`, role: "img", "aria-label": name },
    ...centre(rank, suit),
    ...bothWays(...corner(rank, suit)),
  );
}

/** A card, face down. A label makes it stand for several. */
function drawBack(label = "") {
  const back = document.createElement("span");
  back.className = "card back";
  back.textContent = label;
  return back;
}

for (const place of document.querySelectorAll("[data-rank]")) {
  place.replaceChildren(drawCard(place.dataset.rank, place.dataset.suit, place.textContent));
}
