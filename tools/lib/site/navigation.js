// What mdBook's pages lack for a reader who uses the keyboard or a touch screen.
'use strict';

(function skipLink() {
  const main = document.querySelector('main');
  const link = Object.assign(document.createElement('a'), {
    className: 'skip-link', href: '#mdbook-content', textContent: 'Skip to the text'});
  main.tabIndex = -1;
  link.addEventListener('click', event => {
    event.preventDefault();
    main.focus({preventScroll: true});
  });
  document.body.prepend(link);
})();

// mdBook's button for the contents is a label, which takes neither the focus nor a key.
(function contents() {
  const button = document.getElementById('mdbook-sidebar-toggle');
  const sidebar = document.getElementById('mdbook-sidebar');
  const checkbox = button.control;
  button.tabIndex = 0;
  button.setAttribute('role', 'button');
  button.addEventListener('keydown', event => {
    if (event.key != 'Enter' && event.key != ' ') return;
    event.preventDefault();
    button.click();
    // The contents come before the button, so Tab would lead away from them.
    if (checkbox.checked) (sidebar.querySelector('a.active') ?? sidebar.querySelector('a')).focus();
  });
  sidebar.addEventListener('keydown', event => {
    if (event.key != 'Escape' || !checkbox.checked) return;
    button.click();
    button.focus();
  });
})();

// mdBook listens on the document, where it takes every arrow key to turn the page and every swipe
// to be meant for the contents. These boxes scroll sideways, so they keep both.
(function scrollingBoxes() {
  const resized = new ResizeObserver(entries => {
    for (const {target: box} of entries) box.tabIndex = box.scrollWidth > box.clientWidth ? 0 : -1;
  });
  for (const image of document.querySelectorAll('main p > img:only-child')) {
    image.parentElement.classList.add('figure');
  }
  for (const box of document.querySelectorAll('main :is(pre > code, .table-wrapper, .figure)')) {
    resized.observe(box);
    (box.closest('pre') ?? box).addEventListener('keydown', event => {
      if (event.key.startsWith('Arrow')) event.stopPropagation();
    });
    box.addEventListener('touchstart', event => event.stopPropagation(), {passive: true});
    box.addEventListener('touchmove', event => event.stopPropagation(), {passive: true});
  }
})();
