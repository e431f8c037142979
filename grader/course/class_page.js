// The address holds the state of the page. Each control only changes the address, and `render`
// follows it, so that Back, a reload and a shared link all show the same.
'use strict';
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const table = byId('students');
const dialog = document.querySelector('dialog');
const opened = byId('opened');
const filters = all('#search, #mistake, #status');
const headings = [...table.tHead.rows[0].cells];
const columns = headings.map((heading) => heading.dataset.part ?? heading.textContent);

// Unicode does not take these apart into a plain letter and an accent.
const PLAIN = {ł: 'l', ø: 'o', đ: 'd', ð: 'd', ħ: 'h', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th'};
const folded = (text) => text.replace(/['‘’ʼʻ`´′]/g, '').normalize('NFKD').toLowerCase()
    .replace(/\p{M}/gu, '').replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

const students = [...table.tBodies[0].rows].map((row, number) => {
  const texts = [...row.cells].map((cell) => cell.textContent);
  const [id, name] = texts;
  return {
    row, number, texts, id, name,
    names: folded(`${id} ${name} ${row.dataset.ids}`),
    statuses: texts.at(-1).trim().split(' '),
    mistakes: all('[data-mistake]', row),
  };
});

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  const entries = Object.entries({...address(), ...changes}).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

function amend(changes) {
  history.replaceState(history.state, '', addressWith(changes));
  render();
}

// Back undoes it.
function visit(changes) {
  history.pushState({isVisit: true}, '', addressWith(changes));
  render();
}

function filter({search = '', mistake = '', status = ''}) {
  const words = folded(search).split(/[\s,]+/);
  const [kind, lab] = mistake.split(' in ');
  const matches = (cell) =>
    cell.dataset.mistake === kind && (!lab || columns[cell.cellIndex] === lab);
  let shown = 0;
  for (const {row, names, statuses, mistakes} of students) {
    const found = mistakes.filter((cell) => cell.classList.toggle('found', matches(cell)));
    const passes = words.every((word) => names.includes(word)) &&
                   (!status || statuses.includes(status)) && (!mistake || found.length > 0);
    row.toggleAttribute('hidden', !passes);
    if (passes) shown += 1;
  }
  byId('shown').textContent = `${shown} of ${students.length}` +
      (mistake && `, with ${mistake} as the first cause in the highlighted labs`);
  byId('clear').hidden = !(search || mistake || status);
}

// In a column of marks, words such as "missing" come before zero.
function sort({sort: name, order}) {
  const column = columns.indexOf(name);
  const sign = order === 'descending' ? -1 : 1;
  for (const heading of headings) heading.ariaSort = null;
  const sorted = [...students];
  if (column >= 0) {
    headings[column].ariaSort = sign > 0 ? 'ascending' : 'descending';
    const marks = headings[column].matches('.mark');
    const number = (text) => (marks && text && !isNaN(text) ? Number(text) : -1);
    const {compare} = new Intl.Collator(undefined, {numeric: true});
    const before = (a, b) => number(a) - number(b) || compare(a, b);
    sorted.sort((a, b) => sign * before(a.texts[column], b.texts[column]));
  }
  table.tBodies[0].replaceChildren(...sorted.map(({row}) => row));
}

const sectionOf = (lab) => all('.lab', opened).find((section) => section.id === lab);

// Each of the student's entries in To review goes to the head of its lab, with its remedy.
function copyFlags(student) {
  for (const entry of all(`#review [data-row="${student.number}"]`).reverse()) {
    const kind = document.createElement('b');
    kind.textContent = entry.closest('[data-kind]').dataset.kind;
    const remedy = entry.querySelector('.remedy') ?? entry.parentNode.nextElementSibling;
    const flag = document.createElement('div');
    flag.className = entry.closest('.pressing') ? 'flag pressing' : 'flag';
    flag.append(kind, entry.childNodes[1].data, remedy?.cloneNode(true) ?? '');
    const section = sectionOf(entry.dataset.lab);
    if (section) section.firstChild.after(flag);
    else opened.prepend(flag);
  }
}

function show({student: id, lab}) {
  const student = students.find((other) => other.id === id);
  if (!student) return dialog.close();
  byId('who').textContent = student.name ? `${id} (${student.name})` : id;
  opened.innerHTML = byId(`student-${student.number}`).text;
  for (const slot of all('[data-result]', opened)) {
    slot.innerHTML = byId(`result-${slot.dataset.result}`).text;
  }
  copyFlags(student);
  if (!dialog.open) {
    // A dialog gives the focus back to what had it, which after a reload is nothing.
    if (!document.activeElement.matches('main button')) {
      student.row.querySelector('button').focus({preventScroll: true});
    }
    dialog.showModal();
  }
  opened.scrollTop = 0;
  sectionOf(lab)?.scrollIntoView();
}

function unfold({unfolded = ''}) {
  for (const group of all('#review details')) {
    group.open = unfolded.split(' ').includes(group.dataset.kind);
  }
}

let rendered = null;
function render() {
  const state = address();
  const changed = (...keys) => keys.some((key) => !rendered || rendered[key] !== state[key]);
  for (const control of filters) {
    if (changed(control.id)) control.value = state[control.id] ?? '';
  }
  if (changed('unfolded')) unfold(state);
  if (changed('search', 'mistake', 'status')) filter(state);
  if (changed('sort', 'order')) sort(state);
  if (changed('student', 'lab')) show(state);
  rendered = state;
}

function goToList(control) {
  byId('list').scrollIntoView();
  control.focus({preventScroll: true});
}

// `act` gets the nearest element that matches.
function onClick(selector, act) {
  document.addEventListener('click', (event) => {
    const element = event.target.closest(selector);
    if (!element) return;
    event.preventDefault();
    act(element);
  });
}

const NO_FILTERS = {search: '', mistake: '', status: ''};
onClick('#find', () => goToList(byId('search')));
onClick('#clear', () => {
  amend(NO_FILTERS);
  byId('search').focus();
});
onClick('#mistakes button', ({value}) => {
  visit({...NO_FILTERS, mistake: value});
  goToList(byId('mistake'));
});
onClick('#students th', ({cellIndex, ariaSort}) =>
  amend({sort: columns[cellIndex], order: ariaSort === 'ascending' ? 'descending' : ''}));
onClick('#students td', (cell) => {
  const row = cell.parentNode;
  const place = cell.cellIndex > 2 && cell.matches('.mark') ? cell : row.querySelector('.found');
  row.querySelector('button').focus({preventScroll: true});
  visit({student: row.cells[0].textContent, lab: columns[place?.cellIndex]});
});
onClick('#review button, #fastest button', ({parentNode: {dataset}}) =>
  visit({student: students[dataset.row].id, lab: dataset.lab}));
onClick('#review summary', ({parentNode: clicked}) => {
  const groups = all('#review details').filter((group) => group.open !== (group === clicked));
  amend({unfolded: groups.map((group) => group.dataset.kind).join(' ')});
});
onClick('#opened a', ({textContent: lab}) => {
  amend({lab});
  sectionOf(lab).scrollIntoView();
  opened.focus();
});

// Only its backdrop is the dialog itself.
dialog.addEventListener('click', ({target}) => target === dialog && dialog.close());
dialog.addEventListener('close', () => {
  if (dialog.open || !address().student) return;
  if (history.state?.isVisit) history.back();
  else amend({student: '', lab: ''});
});
for (const control of filters) {
  control.addEventListener('input', () => amend({[control.id]: control.value}));
}
addEventListener('popstate', render);

// The heights of rows out of view are guesses, so the browser's own restoring would miss the row.
addEventListener('pagehide', () => {
  const rows = table.getBoundingClientRect().top < 0 ? [...table.tBodies[0].rows] : [];
  const row = rows.find((other) => other.getBoundingClientRect().top > innerHeight / 2);
  sessionStorage.place =
      JSON.stringify([row?.cells[0].textContent, row?.getBoundingClientRect().top]);
});
addEventListener('pageshow', async () => {
  if (performance.getEntriesByType('navigation')[0].type !== 'reload') return;
  const [id, top] = JSON.parse(sessionStorage.place ?? '[]');
  const row = students.find((student) => student.id === id)?.row;
  // Its neighbours take their true heights over the next few frames, and push it.
  for (let frame = 0; row && frame < 10; frame += 1) {
    scrollBy(0, row.getBoundingClientRect().top - top);
    await new Promise(requestAnimationFrame);
  }
});

const options = (values) => values.map((value) => new Option(value));
byId('mistake').append(...options(all('#mistakes button').map(({value}) => value)));
byId('status').append(...options([...new Set(students.flatMap(({statuses}) => statuses))].sort()));
render();
