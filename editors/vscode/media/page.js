// Hands every click on a link to the extension, which decides what it opens.
const editor = acquireVsCodeApi();

addEventListener(
  "click",
  (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    const address = link.getAttribute("href");
    editor.postMessage(link.dataset.place ?? (/^https?:/.test(address) ? address : decodeURIComponent(address)));
  },
  { capture: true },
);
