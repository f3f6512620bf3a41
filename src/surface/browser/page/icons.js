// A name for a control that has none, from what its markup calls it.

import { clean } from "./dom.js";

const ICON_CLASS =
  /(?:^|\s)(?:[\w-]*icon|fa|bi|mdi|lucide|feather|ti|ph|ri|bx|pi|la)-{1,2}([a-z][\w-]*)(?=\s|$)/g;
/** These say how an icon is drawn, and not which one it is. */
const STYLE_WORD =
  /^(solid|regular|light|thin|brands|fw|xs|sm|md|lg|xl|small|large|spin|only|button|btn|white|wrapper|container|left|right)$/;
/** Generated names, and those of utility classes, have digits or punctuation. */
const READABLE = /^[a-z]{2,}([-_]+[a-z]+)*$/i;
const LAYOUT_CLASS =
  /^(btn|button|icon|link|active|flex|block|inline|relative|absolute|rounded|border|small|large|ui|(btn|text|bg|items|justify|float|pull|cursor|d|w|h|[mp][trblxy]?)-.*)$/;
const MAX_PARTS = 6;

/** @param {string | null} address */
const fileName = (address) =>
  address?.startsWith("data:") ? "" : /([\w-]+)(\.\w+)?(\?.*)?$/.exec(address ?? "")?.[1];

/** @param {Element} part */
function iconOf(part) {
  const classes = [...(part.getAttribute("class") ?? "").matchAll(ICON_CLASS)];
  return (
    part.getAttribute("data-icon") ??
    part.getAttribute("icon") ??
    (part.localName.endsWith("-icon") ? part.getAttribute("name") : null) ??
    classes.map(([, name]) => name).find((name) => !STYLE_WORD.test(name)) ??
    (part.matches("img,use,input")
      ? fileName(
          part.getAttribute("src") ?? part.getAttribute("href") ?? part.getAttribute("xlink:href"),
        )
      : "")
  );
}

/**
 * The words that a style sheet writes in it.
 * @param {Element} part
 */
const drawnWords = (part) =>
  /^"(\p{L}[\p{L}\p{N} ]+)"$/u.exec(getComputedStyle(part, "::before").content)?.[1];

/** @param {Element} control */
export function guessName(control) {
  const parts = [control, ...[...control.querySelectorAll("*")].slice(0, MAX_PARTS)];
  const classes = parts.flatMap((part) => [...part.classList]);
  const guess =
    parts.map(drawnWords).find(Boolean) ??
    parts.map(iconOf).find(Boolean) ??
    [control.getAttribute("id"), control.getAttribute("data-testid"), ...classes].find(
      (word) => word && READABLE.test(word) && !LAYOUT_CLASS.test(word),
    );
  return clean(guess?.replace(/[-_]+/g, " "), 60);
}

/**
 * What an icon says that is all that its cell shows, as a tick or a flag is.
 * @param {Element} icon
 */
export function cellIconName(icon) {
  if (icon.localName !== "svg" && icon.firstChild) return "";
  const cell = icon.parentElement?.closest("td,[role=cell],[role=gridcell]");
  const title = icon.querySelector("title")?.textContent ?? "";
  if (cell?.textContent.trim() !== title.trim() || !icon.getBoundingClientRect().width) return "";
  const own = clean(icon.ariaLabel || icon.getAttribute("title") || title);
  return own || clean(iconOf(icon)?.replace(/[-_]+/g, " "), 60);
}
