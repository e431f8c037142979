'use strict';

const steps = [...document.querySelectorAll('.step')];
const numbers = [...document.querySelectorAll('#numbers button')];
const back = document.getElementById('back');
const next = document.getElementById('next');
const code = document.getElementById('code');
const lines = [...code.querySelectorAll('.source > li')];
const chooser = document.querySelector('#chooser select');
let current = 0;
let followed = -1;  // a thread's place in the row

function highlight(place) {
  const step = steps[current];
  step.classList.toggle('following', place >= 0);
  for (const part of step.querySelectorAll('[data-thread]')) {
    part.classList.toggle('followed', Number(part.dataset.thread) === place);
  }
  const account = step.querySelector('.account');
  const row = step.querySelector('tbody').rows[place];
  if (!row) return account.replaceChildren();
  const name = document.createElement('b');
  name.textContent = `${place === followed ? 'Following' : 'Click to follow'} ${row.cells[0].textContent}`;
  account.replaceChildren(name, row.querySelector('ul').cloneNode(true));
}

function follow(place) {
  followed = place;
  chooser.selectedIndex = place + 1;
  highlight(place);
}

// Scrolls a figure that is cut off to the followed thread, or else to the fault or the threads.
function reveal() {
  const box = steps[current].querySelector('.scroll');
  const part = ['.followed .node', '.thread .first', '.badge', '.node.on', '.node']
      .map((selector) => box.querySelector(selector)).find(Boolean);
  if (!part) return;
  const middle = (element) => (({left, right}) => (left + right) / 2)(element.getBoundingClientRect());
  box.scrollLeft += middle(part) - middle(box);
}

// Copies a figure's lines to it, for a window that is too narrow to have the listing beside it.
function fillExcerpt(figure) {
  const acts = JSON.parse(figure.dataset.lines);
  for (const line of lines.filter((one) => acts[one.value])) {
    const copy = line.cloneNode(false);
    copy.dataset.act = acts[line.value];
    copy.textContent = line.firstChild?.textContent.trim();
    figure.querySelector('.excerpt').append(copy);
  }
}

function markLines(acts) {
  for (const line of lines) {
    if (acts[line.value]) line.dataset.act = acts[line.value];
    else delete line.dataset.act;
  }
  const first = code.querySelector('[data-act]');
  if (first) code.scrollTop = first.offsetTop - code.clientHeight / 3;
}

function show(index) {
  current = Math.max(0, Math.min(index, steps.length - 1));
  steps.forEach((step, i) => step.classList.toggle('current', i === current));
  numbers.forEach((button, i) => {
    if (i === current) button.setAttribute('aria-current', 'step');
    else button.removeAttribute('aria-current');
  });
  back.setAttribute('aria-disabled', current === 0);
  next.setAttribute('aria-disabled', current === steps.length - 1);
  markLines(JSON.parse(steps[current].dataset.lines));
  highlight(followed);
  reveal();
}

function followNext(direction) {
  const places = chooser.length;  // one is for none
  follow((followed + 1 + direction + places) % places - 1);
  reveal();
}

// The list of threads needs its arrow keys, and so does a box that scrolls sideways.
function needsArrows(element) {
  return element === chooser ||
      (element.matches('.scroll, .history') && element.scrollWidth > element.clientWidth);
}

const keys = {
  ArrowLeft: () => show(current - 1),
  ArrowRight: () => show(current + 1),
  t: () => followNext(1),
  T: () => followNext(-1),
  Escape: () => follow(-1),
};
document.addEventListener('keydown', (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  if (event.key.startsWith('Arrow') && needsArrows(event.target)) return;
  event.preventDefault();
  keys[event.key]();
});
back.addEventListener('click', keys.ArrowLeft);
next.addEventListener('click', keys.ArrowRight);
numbers.forEach((button, i) => button.addEventListener('click', () => show(i)));
chooser.addEventListener('change', () => {
  follow(chooser.selectedIndex - 1);
  reveal();
});
for (const thread of document.querySelectorAll('.thread')) {
  const place = Number(thread.dataset.thread);
  thread.addEventListener('click', () => follow(place === followed ? -1 : place));
  thread.addEventListener('pointerenter', (event) => {
    if (event.pointerType === 'mouse' && followed < 0) highlight(place);
  });
  thread.addEventListener('pointerleave', () => followed < 0 && highlight(-1));
}

lines.forEach((line, i) => line.value ||= i + 1);
document.querySelectorAll('[data-lines]').forEach(fillExcerpt);
const widths = steps.map((step) => step.querySelector('svg').width.baseVal.value);
document.body.style.setProperty('--widest', `${Math.max(...widths)}px`);
document.body.classList.add('stepping');
chooser.parentElement.hidden = false;
document.querySelector('nav').hidden = steps.length < 2;
show(steps.findIndex((step) => step.classList.contains('telling')));
