"""The page's HTML. The script fills in each `data-say` in the reader's language."""

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Search</title>
<link rel="icon" href="data:,">
"""

REFUSAL = f"""{_HEAD}
<p lang="ko">이 검색 페이지는 토큰이 있어야 열립니다. 담당자에게 받은 링크로 들어오세요.
<p>This search page needs its token. Open the link that you were given.
"""

PAGE = f"""{_HEAD}
<link rel="stylesheet" href="app.css">
<script src="app.js" defer></script>
<header>
  <form id="form" role="search">
    <h1><a href="./" data-say="title"></a></h1>
    <div class="box">
      <input id="q" name="q" type="search" maxlength="1000" autocomplete="off" spellcheck="false"
        autofocus role="combobox" aria-autocomplete="list" aria-controls="suggestions"
        aria-expanded="false" enterkeyhint="search">
    </div>
    <ul id="suggestions" role="listbox"></ul>
    <div class="filters">
      <label><span data-say="folder"></span><select id="folder"></select></label>
      <label><span data-say="type"></span><select id="type"></select></label>
      <label><span data-say="date"></span><select id="days">
        <option value="" data-say="anyTime"><option value="7" data-say="week">
        <option value="31" data-say="month"><option value="365" data-say="year">
      </select></label>
      <label><span data-say="sort"></span><select id="sort">
        <option value="" data-say="relevance"><option value="date" data-say="newest">
      </select></label>
    </div>
  </form>
</header>
<main>
  <p id="problem" role="alert" hidden></p>
  <p id="reading" hidden><span data-say="reading"></span> <progress max="1"></progress></p>
  <p id="corrected" hidden></p>
  <p id="total" role="status"></p>
  <p id="hint" data-say="hint" hidden></p>
  <ol id="hits"></ol>
  <button id="more" type="button" data-say="more" hidden></button>
</main>
<footer>
  <p id="status"></p>
  <details id="unread" hidden><summary></summary><ul></ul></details>
</footer>
"""
