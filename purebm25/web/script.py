"""The page's script. The address holds the state, and documents' text only ever goes in as text."""

_WORDS = r"""
const PLACES = {sheet: "시트", slide: "슬라이드", section: "구역", line: "줄"};
const WORDS = {
  en: {
    title: "Search documents", placeholder: "What are you looking for?",
    folder: "Folder", type: "File type", date: "Modified", sort: "Sort", all: "All",
    anyTime: "Any time", week: "Past week", month: "Past month", year: "Past year",
    relevance: "Relevance", newest: "Newest first", more: "More results",
    hint: 'Type a few words. "A phrase", -without, title:word and this OR that work too.',
    reading: "Reading the files for the first time…", open: "Read in context",
    earlier: "Earlier text", later: "Later text", download: "Download", notRead: "Not read: ",
    offline: "The search server cannot be reached. This page will keep trying.",
    refused: "This page needs its token. Open the link that you were given again.",
    behind: "The index may be behind its files: ",
    place: place => place,
    total: n => n === "0" ? "Nothing was found" : n === "1" ? "1 result" : `${n} results`,
    copies: n => n === "1" ? "1 copy" : `${n} copies`,
    corrected: meant => `Showing results for ${meant}. `,
    undo: typed => `Search for ${typed} instead`,
    status: (files, passages, when) => `${files} files, ${passages} passages. Updated ${when}.`,
    unread: n => `Files that could not be read: ${n}`,
  },
  ko: {
    title: "문서 검색", placeholder: "무엇을 찾으세요?",
    folder: "폴더", type: "파일 형식", date: "수정한 날짜", sort: "정렬", all: "전체",
    anyTime: "전체 기간", week: "최근 1주", month: "최근 1개월", year: "최근 1년",
    relevance: "관련도순", newest: "최신순", more: "결과 더 보기",
    hint: '찾을 낱말을 입력하세요. "정확한 구절", -뺄말, title:제목, 서울 OR 부산도 됩니다.',
    reading: "파일을 처음 읽는 중입니다…", open: "앞뒤와 함께 읽기",
    earlier: "앞 내용 더 보기", later: "뒤 내용 더 보기", download: "내려받기",
    notRead: "읽지 못함: ",
    offline: "검색 서버에 연결할 수 없습니다. 계속 다시 시도합니다.",
    refused: "토큰이 필요합니다. 받은 링크로 다시 들어오세요.",
    behind: "색인이 최신이 아닐 수 있습니다: ",
    place: place => place.replace(/, page (\d+)/, ", $1쪽").replace(/, row (\d+)/, ", $1행")
      .replace(/, (sheet|slide|section|line) /g, (_, word) => `, ${PLACES[word]} `),
    total: n => n === "0" ? "찾은 결과가 없습니다" : `결과 ${n}건`,
    copies: n => `같은 내용 ${n}건`,
    corrected: meant => `${meant} 검색 결과입니다. `,
    undo: typed => `${typed} 그대로 검색`,
    status: (files, passages, when) => `파일 ${files}개, 문단 ${passages}개. ${when} 갱신.`,
    unread: n => `읽지 못한 파일 ${n}개`,
  },
};
const language = navigator.languages.map(tag => tag.slice(0, 2)).find(tag => tag in WORDS) || "en";
const say = WORDS[language];
const $ = id => document.getElementById(id);
const number = n => n.toLocaleString(language);
"""

_STATE = r"""
const PAGE = 10, MOST = 200, FILTERS = ["folder", "type", "days", "sort"];
let state = new URLSearchParams(location.search);
let asking = new AbortController(), isTyping = false, isLoadingMore = false;

// Typing is one step of the history, however many keys it takes.
function change(changes, {replace = false} = {}) {
  const before = String(state);
  for (const [name, value] of Object.entries(changes)) {
    if (value) state.set(name, value); else state.delete(name);
  }
  if (String(state) === before) return false;
  history[replace ? "replaceState" : "pushState"](null, "", String(state) ? `?${state}` : "./");
  return true;
}

async function ask(what, extra = {}, signal = undefined) {
  const given = new URLSearchParams({...Object.fromEntries(state), prefix: 1, ...extra});
  const response = await fetch(`api/${what}?${given}`, {signal});
  const answer = await response.json();
  if (!response.ok) throw {message: response.status === 403 ? say.refused : answer.error};
  return answer;
}

function showProblem(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

// Old hits must not pass for the answer to what was typed.
function fail(error) {
  if (error.name === "AbortError") return;
  showProblem(error instanceof Error ? say.offline : error.message);
  showHits([], false);
  $("total").textContent = "";
  $("corrected").hidden = true;
}
"""

_HITS = r"""
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// The server counts characters, where a string counts halves of some.
function marked(text, marks) {
  const characters = Array.from(text), pieces = [];
  let at = 0;
  for (const [start, end] of marks.filter(([start]) => start < characters.length)) {
    pieces.push(characters.slice(at, start).join(""));
    pieces.push(make("mark", {}, characters.slice(start, end).join("")));
    at = end;
  }
  return [...pieces, characters.slice(at).join("")];
}

function origin(tag, hit) {
  const date = new Date(hit.modified);
  const day = isNaN(date) ? hit.modified : date.toLocaleDateString(language, {dateStyle: "medium"});
  const href = `api/file?${new URLSearchParams({name: hit.file})}`;
  return make(tag, {className: "origin"},
    make("span", {}, say.place(hit.place) || String(hit.id)),
    day && make("time", {dateTime: hit.modified}, day),
    hit.download && make("a", {href, download: ""}, say.download));
}

function reader(hit) {
  const summary = make("summary", {}, say.open), body = make("div");
  const reach = {before: 1, after: 1};
  const further = (side, label) => make("button", {type: "button", className: `plain ${side}`,
    onclick: async () => {
      reach[side] = Math.min(MOST, reach[side] + 3);
      await load();
      (body.querySelector(`.${side}`) || summary).focus({preventScroll: true});
    }}, label);
  async function load() {
    try {
      const answer = await ask("passage", {id: JSON.stringify(hit.id), ...reach});
      const passages = answer.passages.map(each =>
        make("p", {className: each.own ? "passage own" : "passage", dir: "auto"},
          ...marked(each.text, each.marks)));
      body.replaceChildren(answer.earlier ? further("before", say.earlier) : "", ...passages,
        answer.later ? further("after", say.later) : "");
    } catch (error) {
      body.replaceChildren(error instanceof Error ? say.offline : error.message);
    }
  }
  return make("details", {ontoggle: event => event.target.open && load()}, summary, body);
}

function item(hit) {
  const name = hit.file.split("/").pop() || String(hit.id);
  const title = hit.title ? marked(hit.title, hit.title_marks) : [name];
  const copies = make("ul", {}, ...hit.copies.map(copy => origin("li", copy)));
  const element = make("li", {tabIndex: -1},
    make("h2", {dir: "auto"}, ...title),
    origin("p", hit),
    hit.unread && make("p", {className: "unread"}, say.notRead + hit.unread),
    hit.snippet && make("p", {className: "snippet", dir: "auto"},
      hit.cut[0] && "… ", ...marked(hit.snippet, hit.marks), hit.cut[1] && " …"),
    hit.snippet && reader(hit),
    hit.copy_count &&
      make("details", {}, make("summary", {}, say.copies(number(hit.copy_count))), copies));
  element.shows = JSON.stringify(hit);
  return element;
}

// A hit that is the same stays in place, with whatever is open or has the focus in it.
function showHits(hits, more) {
  const list = $("hits");
  hits.forEach((hit, at) => {
    const old = list.children[at];
    if (!old) list.append(item(hit));
    else if (old.shows !== JSON.stringify(hit)) old.replaceWith(item(hit));
  });
  while (list.children.length > hits.length) list.lastChild.remove();
  $("more").hidden = !more;
}

function showCorrections(corrected) {
  const typed = Object.keys(corrected).join(", "), meant = Object.values(corrected).join(", ");
  const undo = () => { change({exact: 1}); search(); $("q").focus(); };
  $("corrected").hidden = !typed;
  $("corrected").replaceChildren(say.corrected(meant),
    make("button", {type: "button", className: "plain", onclick: undo}, say.undo(typed)));
}

// A choice stays in its list when nothing is left under it, or it would filter unseen.
function showChoices(name, counts) {
  const chosen = state.get(name) || "";
  if (chosen && !counts.some(([value]) => value === chosen)) counts = [[chosen, 0], ...counts];
  const label = (value, count) => count === null ? value : `${value} (${number(count)})`;
  const options = [["", null], ...counts].map(([value, n]) => [label(value || say.all, n), value]);
  if ($(name).shows !== JSON.stringify(options)) {
    $(name).shows = JSON.stringify(options);
    $(name).replaceChildren(...options.map(option => new Option(...option)));
  }
  $(name).value = chosen;
}
"""

_SEARCHING = r"""
async function search() {
  asking.abort();
  const {signal} = asking = new AbortController();
  const text = (state.get("q") || "").trim();
  const isAsked = text || FILTERS.some(name => state.has(name));
  const wanted = isAsked ? Math.min(Number(state.get("n")) || PAGE, 50 * MOST) : 0, hits = [];
  document.title = text ? `${text} – ${say.title}` : say.title;
  $("hint").hidden = Boolean(isAsked);
  for (const name of FILTERS) $(name).classList.toggle("chosen", state.has(name));
  try {
    let answer = {more: true, corrected: {}};
    while (answer.more && hits.length < wanted) {
      const k = Math.min(MOST, wanted - hits.length);
      answer = await ask("search", {total: 0, offset: hits.length, k}, signal);
      hits.push(...answer.hits);
    }
    showProblem("");
    showHits(hits, isAsked && answer.more);
    showCorrections(answer.corrected);
    $("total").textContent = "";
    ask("counts", {}, signal).then(counts => {
      $("total").textContent = isAsked ? say.total(number(counts.total)) : "";
      showChoices("folder", counts.folders);
      showChoices("type", counts.types);
    }, fail);
  } catch (error) {
    fail(error);
  }
}

function showSuggestions(texts) {
  const options = texts.map((text, at) => make("li", {id: `suggestion-${at}`,
    onmousedown: event => { event.preventDefault(); take(text); }}, text));
  for (const option of options) option.setAttribute("role", "option");
  $("suggestions").replaceChildren(...options);
  $("q").setAttribute("aria-expanded", options.length > 0);
  $("q").removeAttribute("aria-activedescendant");
}

async function typed() {
  const text = $("q").value;
  if (!change({q: text.trim() && text, exact: "", n: ""}, {replace: isTyping})) return;
  isTyping = true;
  await search();
  if (!text.trim()) return showSuggestions([]);
  const answer = await ask("suggest", {}, asking.signal).catch(() => ({suggestions: []}));
  const others = answer.suggestions.filter(other => other !== text.trim());
  if (isTyping && text === $("q").value) showSuggestions(others);
}

function take(text) {
  $("q").value = text;
  typed();
  isTyping = false;
  showSuggestions([]);
}

$("q").addEventListener("input", typed);
$("q").addEventListener("keydown", event => {
  const options = [...$("suggestions").children];
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (event.isComposing || !options.length) return;  // those keys are the input method's
  if (event.key === "Escape") {
    event.preventDefault();
    showSuggestions([]);
  } else if (step) {
    event.preventDefault();
    const at = options.findIndex(option => option.getAttribute("aria-selected") === "true");
    const next = options.at(at < 0 ? Math.min(0, step) : (at + step) % options.length);
    for (const option of options) option.setAttribute("aria-selected", option === next);
    $("q").setAttribute("aria-activedescendant", next.id);
    next.scrollIntoView({block: "nearest", inline: "nearest"});
  }
});
$("form").addEventListener("submit", event => {
  event.preventDefault();
  const chosen = $("suggestions").querySelector("[aria-selected=true]");
  take(chosen ? chosen.textContent : $("q").value);
  if (!$("problem").hidden) search();
});
for (const name of FILTERS) {
  $(name).addEventListener("change", () => {
    isTyping = false;
    change({[name]: $(name).value, n: ""});
    search();
  });
}
$("more").addEventListener("click", async event => {
  if (isLoadingMore || event.detail > 1) return;  // the second click of a double one
  const shown = $("hits").children.length;
  isLoadingMore = true;
  change({n: shown + PAGE}, {replace: true});
  await search();
  isLoadingMore = false;
  $("hits").children[shown]?.focus();
});
addEventListener("keydown", event => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    $("q").focus();
  }
});
"""

_STARTING = r"""
let lastUpdate = null;

// The page follows the index, and comes back by itself after the server has been away.
async function watch() {
  let pause = 3000;
  try {
    const status = await ask("status"), isReading = status.progress !== null;
    const when = new Date(status.updated * 1000)
      .toLocaleString(language, {dateStyle: "medium", timeStyle: "short"});
    const counts = [status.files, status.passages].map(number);
    $("status").textContent = isReading ? "" :
      say.status(...counts, when) + (status.problem && ` ${say.behind}${status.problem}`);
    $("reading").hidden = !isReading;
    $("reading").lastChild.value = status.progress || 0;
    $("unread").hidden = !status.unread_count;
    $("unread").firstChild.textContent = say.unread(number(status.unread_count));
    if (status.updated !== lastUpdate) {
      const items = status.unread.map(([name, cause]) => make("li", {}, `${name}: ${cause}`));
      $("unread").lastChild.replaceChildren(...items);
      if (lastUpdate !== null) search();
    }
    lastUpdate = status.updated;
    if (isReading) pause = 400;
  } catch (error) {
    lastUpdate = 0;
    fail(error);
  }
  setTimeout(watch, pause);
}

function restore() {
  state = new URLSearchParams(location.search);
  isTyping = false;
  $("q").value = state.get("q") || "";
  for (const name of ["folder", "type"]) {
    showChoices(name, state.get(name) ? [[state.get(name), null]] : []);
  }
  for (const name of FILTERS) $(name).value = state.get(name) || "";
  showSuggestions([]);
  search();
}

document.documentElement.lang = language;
for (const each of document.querySelectorAll("[data-say]")) {
  each.textContent = say[each.dataset.say];
}
$("q").placeholder = say.placeholder;
$("q").setAttribute("aria-label", say.title);
addEventListener("popstate", restore);
restore();
watch();
"""

SCRIPT = '"use strict";' + _WORDS + _STATE + _HITS + _SEARCHING + _STARTING
