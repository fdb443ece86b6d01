// Where papers and books are dropped or chosen.
import { h, set } from "../core/dom.js";
import { number } from "../core/format.js";

const MOST_FILES = 500;

export function checkLimits(files, megabytes) {
  if (files.some((file) => file.isFolder))
    throw new Error("Put a book’s folder in a zip file first.");
  if (files.length > MOST_FILES)
    throw new Error(`At most ${MOST_FILES} files go at once. Put them in a zip file.`);
  if (files.reduce((sum, file) => sum + file.size, 0) > megabytes * 2 ** 20) {
    throw new Error(`That is past this server’s limit of ${number(megabytes)} MB. Send less at once.`);
  }
}

function dropZone(kind, invitation, note, send) {
  const input = h("input.unseen", { type: "file", multiple: true });
  input.addEventListener("change", () => {
    send([...input.files]);
    input.value = "";
  });
  return h(`label.drop-zone.${kind}`, input, h("b", invitation), h("span", "or choose files"), h("small", note));
}

/** `send(files, asBooks)` gets them. */
export function dropZones(send, atlas) {
  const limits = `Up to ${MOST_FILES} files and ${number(atlas.upload_megabytes)} MB at a time`;
  const lessons = "One file for each book. Its sections become lessons in reading lists.";
  const papers = dropZone("for-papers", "Drop files or folders here", limits, send);
  const books = dropZone("for-books", "Drop a textbook here", lessons, (files) => send(files, true));
  const light = (zone) => [papers, books].forEach((each) => each.classList.toggle("over", each === zone));
  // The whole page takes a drop: a near miss would make the browser open the file.
  set(document.documentElement, {
    ondragover(event) {
      event.preventDefault();
      light(books.contains(event.target) ? books : papers);
    },
    ondragleave: () => light(null),
    async ondrop(event) {
      event.preventDefault();
      light(null);
      const asBooks = books.contains(event.target);
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const found = items.map((item) => {
        const entry = item.webkitGetAsEntry();
        if (!entry?.isDirectory) return item.getAsFile();
        // An upload keeps no folders, and a book's order depends on them.
        return asBooks ? Object.assign(new File([], entry.name), { isFolder: true }) : filesUnder(entry);
      });
      send((await Promise.all(found)).flat(), asBooks);
    },
  });
  return [papers, books];
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

