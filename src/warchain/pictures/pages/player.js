// Steps through a game. It knows no rules: player.py supplies every round, and defines the data.

const MOST_IN_A_ROW = 60; // of a longer row, only the two ends are drawn
const MOST_FACE_DOWN = 4; // in a stage; one back stands for more
const OPENING = "Press play, or step through. Each round is shown here, and its cards turn yellow where they end up.";
const PAUSE_ICON = "M6 5h4v14H6zM14 5h4v14h-4z";
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play", w: "war", l: "loop" };
const inWords = (count) => count.toLocaleString("en");

function box(className, ...children) {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}

/** Like `replaceChildren`, but children that stay are not touched, which is much quicker to draw. */
function update(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, n) => {
    if (parent.children[n] !== child) parent.insertBefore(child, parent.children[n] ?? null);
  });
}

/** Every frame in full. `x` is its place on the chart, which leaves a gap between excerpts. */
function unpack(data) {
  const frames = [];
  const gap = Math.ceil(data.excerpts.reduce((sum, part) => sum + part.rounds.length, 0) / 20);
  data.excerpts.forEach(({ before, rows, rounds }, part) => {
    const add = (frame) => frames.push({ ...frame, rows, part, x: frames.length + part * gap });
    let round = before;
    add({ round, text: round ? "" : OPENING, stages: [] });
    for (const [sentence, winner, war, stages, changes] of rounds) {
      rows = rows.map((row, n) => (changes[n] ? [...row.slice(changes[n][0]), ...changes[n].slice(1)] : row));
      add({ round: ++round, text: data.sentences[sentence], winner, war, stages });
    }
  });
  return frames;
}

/** A lap of a loop brings back the ranks, but may swap suits. Gives where each face has gone. */
function swapsOfLap(start, end) {
  const later = end.rows.flat();
  return new Map(start.rows.flat().map((face, place) => [face, later[place]]));
}

/** The same frame of a loop, so many laps later. */
function lapsLater(frame, laps, swaps, period) {
  const moved = (face) => {
    const orbit = [face];
    while (swaps.get(orbit.at(-1)) !== face) orbit.push(swaps.get(orbit.at(-1)));
    return orbit[laps % orbit.length];
  };
  const all = (lists) => lists.map((faces) => faces.map(moved));
  return { ...frame, round: frame.round + laps * period, rows: all(frame.rows), stages: frame.stages.map(all) };
}

/** P1's cards rise from the bottom and P2's hang from the top. Returns the line that marks now. */
function drawChart(svg, data, frames) {
  const cards = data.faces.length;
  const width = frames.at(-1).x;
  const height = (count) => (100 * count) / cards;
  const score = (frame, seat) => data.scoring[seat].reduce((sum, row) => sum + frame.rows[row].length, 0);
  const path = (kind, d) => svg.appendChild(shape("path", { class: kind, d }));
  svg.setAttribute("viewBox", `0 -9 ${width} 118`);
  data.excerpts.forEach((_, part) => {
    const own = frames.filter((frame) => frame.part === part);
    [100, 0].forEach((base, seat) => {
      const points = own.map((frame) => `${frame.x} ${Math.abs(base - height(score(frame, seat)))}`);
      path(`p${seat + 1}`, `M${own[0].x} ${base}L${points.join("L")}V${base}Z`);
    });
    const next = frames.find((frame) => frame.part === part + 1);
    if (next) path("gap", `M${own.at(-1).x} 0H${next.x}V100H${own.at(-1).x}Z`);
  });
  path("half", `M0 50H${width}`);
  path("war", frames.map((frame) => (frame.war ? `M${frame.x} 102v7` : "")).join(""));
  const entry = frames.find((frame) => frame.round === data.entry);
  if (entry) {
    path("loop", `M${entry.x} -9H${width}v7H${entry.x}Z`);
    const ends = frames.filter((frame) => frame === entry || frame.round === data.repeat);
    path("repeat", ends.map((frame) => `M${frame.x} -9V100`).join(""));
  }
  return path("now", "");
}

function setUp(root) {
  const find = (selector) => root.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const frames = unpack(data);
  const last = frames.length - 1;
  const entry = frames.findIndex((frame) => frame.round === data.entry);
  // A loop goes round for ever, unless it is too long for the page.
  const goesRound = entry >= 0 && frames[last].round === data.repeat;
  const swaps = goesRound && swapsOfLap(frames[entry], frames[last]);
  const period = data.repeat - data.entry;
  const slider = Object.assign(find("input"), { max: frames[last].x });
  const now = drawChart(find(".chart svg"), data, frames);
  const playButton = find("[data-action=play]");
  const playIcon = playButton.querySelector("path").getAttribute("d");
  const rows = [...root.querySelectorAll("[data-row]")].map((element) => {
    const number = Number(element.dataset.row);
    const most = Math.max(1, ...frames.map((frame) => frame.rows[number].length));
    return { element, number, room: Math.min(most, MOST_IN_A_ROW + 3) };
  });
  const drawn = []; // by face, so that each is drawn only once
  const card = (face) => (drawn[face] ??= drawCard(...data.faces[face])).cloneNode(true);
  const resting = []; // by face, the slot of a card that was not just played
  let at = 0; // past the last frame, it counts on through further laps
  let timer = null;
  root.classList.toggle("few", data.faces.length <= 12);

  function showRow({ element, number, room }, frame) {
    const cards = frame.rows[number];
    const played = new Set(frame.stages.flat(2));
    const slot = (face) => (played.has(face) ? box("slot new", card(face)) : (resting[face] ??= box("slot", card(face))));
    const hidden = cards.length - MOST_IN_A_ROW;
    const ends = MOST_IN_A_ROW / 2;
    const slots = hidden <= 3 ? cards.map(slot) : [
      ...cards.slice(0, ends).map(slot),
      box("slot more", drawBack(`+${hidden}`)),
      ...cards.slice(-ends).map(slot),
    ];
    // Empty slots hold the room that the row will need, so that the buttons never move.
    const empty = Array.from({ length: hidden > 3 ? 0 : room - slots.length }, () => box("slot"));
    update(element.querySelector(".cards"), [...slots, ...empty]);
    element.querySelector("span").textContent = `${inWords(cards.length)} card${cards.length === 1 ? "" : "s"}`;
  }

  function laidBy(seat, frame) {
    const slots = frame.stages.flatMap((stage) => {
      const down = Math.max(stage[seat].length - 1, 0);
      const backs = down > MOST_FACE_DOWN
        ? [box("slot", drawBack(inWords(down)))]
        : Array.from({ length: down }, () => box("slot down", drawBack()));
      return [...backs, ...stage[seat].slice(-1).map((face) => box("slot", card(face)))];
    });
    return box(`laid p${seat + 1}${frame.winner === seat ? " wins" : ""}`, ...slots);
  }

  const lapOf = (index) => (index > last ? Math.ceil((index - last) / period) : 0);
  const stored = (index) => frames[index - lapOf(index) * period];

  // Where each button leads, or -1 for nowhere.
  const targets = {
    first: () => 0,
    back: () => at - 1,
    next: () => (at < last || goesRound ? at + 1 : -1),
    last: () => last,
    war: () => {
      const stop = goesRound ? Math.max(last, at + period) : last;
      for (let index = at + 1; index <= stop; index++) if (stored(index).war) return index;
      return -1;
    },
    loop: () => entry,
  };

  function show(index, slowly = false) {
    at = index;
    const laps = lapOf(at);
    const frame = laps ? lapsLater(stored(at), laps, swaps, period) : stored(at);
    const title = frame.round ? `Round ${inWords(frame.round)}` : "The deal";
    root.classList.toggle("slowly", slowly);
    for (const row of rows) showRow(row, frame);
    find(".table").replaceChildren(laidBy(0, frame), laidBy(1, frame));
    find(".caption b").textContent = title;
    find(".caption span").textContent = frame.text;
    root.classList.toggle("unplayed", at === 0);
    find(".caption em").textContent = laps ? `This is lap ${inWords(laps + 1)} of the loop.` : (data.notes[frame.round] ?? "");
    slider.value = frame.x;
    slider.setAttribute("aria-valuetext", title);
    now.setAttribute("d", `M${frame.x} -9V109`);
    for (const [action, target] of Object.entries(targets)) {
      // Not `disabled`, which would take the keyboard's focus away.
      find(`[data-action=${action}]`)?.setAttribute("aria-disabled", target() < 0 || target() === at);
    }
    for (const mark of root.querySelectorAll("[data-rounds]")) {
      const spans = JSON.parse(mark.dataset.rounds);
      const { round } = stored(at);
      mark.classList.toggle("here", spans.some(([from, to]) => from <= round && round <= to));
    }
  }

  function setPlaying(playing) {
    const speed = Number(find("select").value);
    const step = () => {
      show(at + 1, speed === 1);
      if (targets.next() < 0) setPlaying(false);
    };
    clearInterval(timer);
    timer = playing ? setInterval(step, 1000 / speed) : null;
    playButton.title = playButton.ariaLabel = playing ? "Pause" : "Play";
    playButton.querySelector("path").setAttribute("d", playing ? PAUSE_ICON : playIcon);
    find(".caption").ariaLive = playing ? "off" : "polite";
    if (playing) step();
  }

  function act(action) {
    if (action === "play") {
      if (targets.next() < 0) show(0);
      return setPlaying(!timer);
    }
    const target = targets[action]();
    if (target < 0) return;
    setPlaying(false);
    show(target, action === "next" || action === "war");
  }

  root.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action;
    if (action) act(action);
  });
  find("select").addEventListener("change", () => timer && setPlaying(true));
  slider.addEventListener("input", () => {
    setPlaying(false);
    show(frames.findIndex((frame) => frame.x >= slider.valueAsNumber));
  });
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const action = KEYS[key] ?? KEYS[key.toLowerCase()];
    const mine = root.contains(target) || "takesKeys" in root.dataset;
    const taken = key === " " && target.matches("button, summary"); // which the reader tabbed to
    if (!action || !mine || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(action);
  });
  show(0);
}

document.querySelectorAll(".player").forEach(setUp);

// What a pointer has clicked must not keep the keyboard, or Space would click it again.
document.addEventListener("click", ({ target, detail }) => {
  const control = target.closest("button, summary");
  if (!control || detail === 0) return;
  control.blur();
  control.closest(".player")?.focus({ preventScroll: true });
});
