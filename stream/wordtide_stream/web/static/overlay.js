// Shows a feed word by word, on lines that roll up. Its text only ever becomes text nodes.

const query = new URLSearchParams(location.search);
const number = (name, usual) => (Number(query.get(name)) >= 1 ? Number(query.get(name)) : usual);
const WIDTH = Math.floor(number("width", 42));
const LINES = Math.floor(number("lines", 2));
const CLEAR_MS = 1000 * number("clear", 5);
const PROVISIONAL = !["0", "false"].includes(query.get("provisional"));
const RETRY_MS = 1000;

const box = document.getElementById("captions");
let settled = []; // lines, each a list of words
let speaker;
let clearing;
let lastEvent; // the id from which to resume, while text is on screen

const length = (line) => [...line.map((word) => word.text).join(" ")].length;

function append(lines, text, { provisional = false, turn = false } = {}) {
  const letters = [...text];
  for (let at = 0; at < letters.length; at += WIDTH) {
    const word = { text: letters.slice(at, at + WIDTH).join(""), provisional };
    if (turn || !lines.length || length([...lines.at(-1), word]) > WIDTH) lines.push([word]);
    else lines.at(-1).push(word);
  }
}

function draw(lines) {
  box.replaceChildren(...lines.slice(-LINES).map((line) => {
    const row = document.createElement("p");
    row.append(...line.map(({ text, provisional }, n) => {
      const span = document.createElement("span");
      span.className = provisional ? "provisional" : "committed";
      span.textContent = n ? ` ${text}` : text;
      return span;
    }));
    return row;
  }));
}

function show({ committed, words, provisional }) {
  const last = settled.at(-1)?.at(-1);
  if (last && committed === ".") last.text += committed; // a sentence closed with no further word
  for (const word of words) {
    append(settled, word.word, { turn: word.speaker !== speaker || word.word === ">>" });
    speaker = word.speaker;
  }
  settled = settled.slice(-LINES);
  const lines = structuredClone(settled);
  for (const text of PROVISIONAL ? provisional.split(" ") : []) append(lines, text, { provisional: true });
  draw(lines);
  clearTimeout(clearing);
  clearing = setTimeout(() => {
    draw((settled = []));
    lastEvent = undefined;
  }, CLEAR_MS);
}

function listen() {
  const feed = location.pathname.split("/").at(-1);
  const asked = new URLSearchParams(query);
  if (lastEvent) asked.set("after", lastEvent);
  const events = new EventSource(`../v1/feeds/${feed}/events?${asked}`);
  events.onopen = () => (box.dataset.state = "connected");
  events.onmessage = ({ data, lastEventId }) => {
    lastEvent = lastEventId;
    show(JSON.parse(data));
  };
  // A browser gives up for good on an error status, and nobody is there to reload the page.
  events.onerror = () => {
    box.dataset.state = "lost";
    events.close();
    setTimeout(listen, RETRY_MS);
  };
}

document.documentElement.style.setProperty("--width", WIDTH);
listen();
