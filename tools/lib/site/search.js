// Works mdBook's search bar, over the sections that search_index.py writes. mdBook's own search
// reads folded text, and knows only whole words, so that "shfl" misses __shfl_down_sync.
'use strict';

(function search() {
  const [button, panel, bar, outcome, header, list] = [
    'search-toggle', 'search-wrapper', 'searchbar', 'searchresults-outer', 'searchresults-header',
    'searchresults'].map(name => document.getElementById('mdbook-' + name));
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const parameters = new URLSearchParams(location.search);
  window.search = {hasFocus: () => panel.contains(document.activeElement)};  // mdBook asks.

  // A pattern for each word, without the punctuation round it and with any of three endings.
  function patternsOf(query) {
    return query.split(/\s+/).filter(Boolean).map(word => {
      const bare = word.replace(/^["'`(]+|["'`().,;:?]+$/g, '') || word;
      const stem = bare.replace(/(?<=[a-z]{4})s$|(?<=[a-z]{5})(ed|ing)$/i, '');
      return new RegExp(stem.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + '(s|ed|ing)?', 'gi');
    });
  }

  // Each match's start and end. It must start a word or a part of a name: "memcpy" is found in
  // cudaMemcpy, but "race" is not in "trace".
  function matches(text, pattern) {
    return [...text.matchAll(pattern)]
      .filter(({index}) => index == 0 || !/[a-zA-Z][a-z]/.test(text.slice(index - 1, index + 1)))
      .map(match => [match.index, match.index + match[0].length]);
  }

  // Zero unless the section, or its page's title, has every word. A section that is about a word
  // has it in its heading, or soon after.
  function score({page, heading, text}, patterns) {
    const counts = patterns.map(pattern => matches(text, pattern).reduce(
      (sum, [start]) => sum + 100 / (100 + start), 5 * matches(heading, pattern).length));
    const hasAll = patterns.every((pattern, i) => counts[i] || matches(page, pattern).length);
    return hasAll ? counts.reduce((sum, count) => sum + count, 0) : 0;
  }

  function result({url, page, heading, text}, patterns) {
    const [start, end] = patterns.flatMap(pattern => matches(text, pattern))[0] ?? [0, 0];
    const before = text.slice(0, start).replace(/^.* (?=.{60})/, '… ');
    const after = text.slice(end).replace(/^(.{140}\S*) .*/, '$1 …');
    const teaser = element('span', {className: 'teaser'});
    teaser.append(before, element('em', {textContent: text.slice(start, end)}), after);
    const link = element('a', {
      href: path_to_root + url, textContent: page == heading ? page : `${page} » ${heading}`});
    link.search = new URLSearchParams({highlight: bar.value});
    const item = element('li');
    item.append(link, teaser);
    return item;
  }

  function showResults() {
    if (!window.search.sections) return;
    const query = bar.value.trim(), patterns = patternsOf(query);
    const found = window.search.sections.map(section => [score(section, patterns), section])
      .filter(([points]) => points > 0).sort(([a], [b]) => b - a);
    list.replaceChildren(...found.map(([, section]) => result(section, patterns)));
    const count = found.length == 1 ? '1 result' : `${found.length || 'No'} results`;
    header.textContent = `${count} for “${query}”`;
    outcome.classList.toggle('hidden', !query);
  }

  // The query stays in the address, so that Back returns to its results.
  function remember(query) {
    const url = new URL(location);
    url.search = query && new URLSearchParams({search: query});
    history.replaceState(null, '', url);
  }

  let index;
  function setOpen(isOpen) {
    panel.classList.toggle('hidden', !isOpen);
    button.setAttribute('aria-expanded', isOpen);
    if (!isOpen) remember('');
    (isOpen ? bar : button).focus();
    if (!isOpen) return;
    scrollTo(0, 0);
    bar.select();
    index ??= document.head.appendChild(
      element('script', {src: path_to_root + 'searchindex.js', onload: showResults}));
  }

  function highlight(patterns) {
    const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const ranges = [];
    for (let node; (node = texts.nextNode());) {
      for (const [startOffset, endOffset] of patterns.flatMap(each => matches(node.data, each))) {
        ranges.push(new StaticRange({
          startContainer: node, startOffset, endContainer: node, endOffset}));
      }
    }
    CSS.highlights?.set('found', new Highlight(...ranges));
  }

  header.setAttribute('role', 'status');
  bar.setAttribute('aria-label', 'Search the handouts');
  button.addEventListener('click', () => setOpen(panel.classList.contains('hidden')));
  bar.addEventListener('input', () => {
    showResults();
    remember(bar.value);
  });
  bar.form.addEventListener('submit', event => {
    event.preventDefault();
    list.querySelector('a')?.click();
  });
  panel.addEventListener('keydown', event => {
    if (event.key == 'Escape') return setOpen(false);
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [bar, ...list.querySelectorAll('a')];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  });
  document.addEventListener('keydown', event => {
    if (event.key == 'Escape') CSS.highlights?.clear();
    if (event.altKey || event.ctrlKey || event.metaKey || event.target == bar) return;
    if (!['s', 'S', '/'].includes(event.key)) return;
    event.preventDefault();
    setOpen(true);
  });

  highlight(patternsOf(parameters.get('highlight') ?? ''));
  bar.value = parameters.get('search') ?? '';
  if (bar.value) setOpen(true);
})();
