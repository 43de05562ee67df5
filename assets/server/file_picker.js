// A main file and its headers, chosen at once or one after the other.
import { Problem } from "./api.js";
import { base64Of } from "./bytes.js";
import { button, el, fill } from "./dom.js";
import { Notice } from "./notice.js";
import { sizeText } from "./words.js";

/** Notepad adds .txt to what it saves. @param {File} file */
const nameOf = (file) => file.name.replace(/(\.[\w+]+)\.txt$/i, "$1");
/** @param {File} file */
const isMain = (file) => /\.(cu|cpp|cc|cxx|c\+\+|c)$/i.test(nameOf(file));
/** @param {File} file */
const isHeader = (file) => /\.(h|hh|hpp|hxx|cuh|inc|inl)$/i.test(nameOf(file));

/**
 * A browser tells no file's folder, so a header takes the path by which the main file includes it.
 * @param {import("./types.js").SentFile[]} files
 */
function withIncludePaths([main, ...headers]) {
  const text = atob(main.base64).replaceAll("\0", ""); // which is enough to find ASCII in UTF-16
  const paths = [...text.matchAll(/#\s*include\s*"(?:\.\/)?([^".][^"]*)"/g)].map((match) => match[1]);
  /** @param {string} name */
  const pathOf = (name) => paths.find((path) => `/${path}`.endsWith(`/${name}`)) ?? name;
  return [main, ...headers.map((header) => ({ ...header, name: pathOf(header.name) }))];
}

/** @param {{extension: string, mostBytes: number}} task @returns {import("./work.js").Origin} */
export function filePicker({ extension, mostBytes }) {
  const notice = new Notice();
  const list = el("ul", { class: "files" });
  /** @type {File[]} the main file first */
  let chosen = [];

  /** @param {File} file */
  const faultOf = (file) => {
    if (!isMain(file) && !isHeader(file)) return `${file.name} is neither a ${extension} file nor a header`;
    if (file.size > mostBytes)
      return `${file.name} has ${sizeText(file.size)}, and the limit is ${sizeText(mostBytes)}`;
    return file.size === 0 && isMain(file) ? `${file.name} is empty` : null;
  };

  /** @param {File[]} files */
  const choose = (files) => {
    chosen = [...files.filter(isMain), ...files.filter(isHeader)];
    fill(
      list,
      chosen.map((file) => {
        const remove = () => {
          choose(chosen.filter((other) => other !== file));
          input.focus();
        };
        return el(
          "li",
          { class: "row" },
          el("code", {}, nameOf(file)),
          el("span", { class: "quiet" }, `${isMain(file) ? "main file" : "header"}, ${sizeText(file.size)}`),
          button("Remove", remove, { "aria-label": `Remove ${nameOf(file)}` }),
        );
      }),
    );
    notice.say(chosen.length > 0 && !isMain(chosen[0]) ? `Now add your ${extension} file.` : "");
  };

  const add = () => {
    const offered = [...(input.files ?? [])];
    input.value = ""; // or choosing the same file again, after an edit, would not be noticed
    const usable = offered.filter((file) => !faultOf(file));
    if (usable.filter(isMain).length > 1)
      return notice.complain(`choose only one ${extension} file, with any headers of your own`);
    /** @param {File} old */
    const stays = (old) => !usable.some((file) => nameOf(file) === nameOf(old) || (isMain(file) && isMain(old)));
    choose([...chosen.filter(stays), ...usable]);
    if (usable.length < offered.length) notice.complain(offered.map(faultOf).filter(Boolean).join("; "));
  };
  const input = el("input", { type: "file", multiple: true, class: "adder", change: add });

  return {
    node: el(
      "div",
      {},
      el("label", { class: "field" }, `Your ${extension} file, and any headers of your own`, input),
      list,
      notice.node,
    ),
    // They are read only now, so that what is sent is never older than what is on the disk.
    async files() {
      if (chosen.length === 0 || !isMain(chosen[0])) throw new Problem(`choose your ${extension} file first`);
      return withIncludePaths(
        await Promise.all(chosen.map(async (file) => ({ name: nameOf(file), base64: await base64Of(file) }))),
      );
    },
  };
}
