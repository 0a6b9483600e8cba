"""The page's style sheet."""

STYLE = """
:root {
  --page: #f6f7f9; --card: #fff; --line: #dcdfe5; --text: #1c2027; --faint: #5b6472;
  --accent: #1a5fd0; --mark: #ffe9a3; --warn: #a3311b;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14171c; --card: #1d2128; --line: #353b46; --text: #e7eaee; --faint: #a0a9b7;
    --accent: #86b4ff; --mark: #5f4c10; --warn: #ff9d8a;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 16px/1.6 system-ui, "Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR", sans-serif;
  word-break: keep-all;
}
header { background: var(--card); border-bottom: 1px solid var(--line); }
form, main, footer { max-width: 52rem; margin: 0 auto; padding: 0.9rem 1rem; }
h1 { margin: 0 0 0.5rem; font-size: 1.05rem; }
h1 a { color: inherit; text-decoration: none; }
a, summary, .plain { color: var(--accent); cursor: pointer; }
input, select, button { font: inherit; color: inherit; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
mark { background: var(--mark); color: inherit; border-radius: 3px; }

#q {
  width: 100%; padding: 0.6rem 0.9rem; font-size: 1.15rem; background: var(--page);
  border: 1px solid var(--line); border-radius: 10px;
}
#suggestions {
  display: flex; gap: 0.4rem; height: 2.5rem; margin: 0; padding: 0.45rem 0 0.2rem;
  list-style: none; overflow-x: auto; scrollbar-width: none; white-space: nowrap;
}
#suggestions li {
  padding: 0.1rem 0.7rem; border: 1px solid var(--line); border-radius: 1rem; font-size: 0.9rem;
  cursor: pointer;
}
#suggestions li:hover, #suggestions [aria-selected=true] {
  background: var(--accent); color: var(--card);
}
.filters { display: grid; grid-template-columns: 2fr 1fr 1fr 1fr; gap: 0.5rem; }
.filters label { min-width: 0; }
.filters span { display: block; color: var(--faint); font-size: 0.8rem; }
select {
  width: 100%; padding: 0.35rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 8px;
}
select.chosen { border-color: var(--accent); color: var(--accent); }

main > p { margin: 0 0 0.6rem; }
#total, #hint, footer, .origin { color: var(--faint); font-size: 0.875rem; }
#total { min-height: 1.6em; }
#problem, .unread { color: var(--warn); }
#hits { margin: 0; padding: 0; list-style: none; }
#hits > li {
  margin-bottom: 0.7rem; padding: 0.8rem 1rem; background: var(--card);
  border: 1px solid var(--line); border-radius: 10px;
}
#hits h2 { margin: 0; font-size: 1.05rem; }
#hits p { margin: 0.2rem 0; }
#hits details { font-size: 0.9rem; }
#hits ul { margin: 0.2rem 0; }
.origin > * { margin-right: 0.8rem; }
.origin time, .origin a { white-space: nowrap; }
.passage {
  padding: 0.3rem 0.8rem; border-left: 3px solid var(--line); color: var(--faint);
  font-size: 1rem; white-space: pre-wrap;
}
.passage.own { border-color: var(--accent); color: var(--text); }
.plain { padding: 0.2rem 0; background: none; border: 0; text-decoration: underline; }
#more {
  width: 100%; padding: 0.6rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 10px; color: var(--accent); cursor: pointer;
}
footer p { margin: 0; }
@media (max-width: 36rem) {
  .filters { grid-template-columns: 1fr 1fr; }
  summary { padding: 0.3rem 0; }
}
"""
