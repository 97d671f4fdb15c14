// A CodeMirror editor for Python that can mark a faulty line, and a part of it.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** @import { DecorationSet } from "@codemirror/view" */
/** @typedef {{ line: number, part: [number, number] | null }} Mark */

/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (shown, change) =>
    change.effects.find((effect) => effect.is(setMarks))?.value ?? shown.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  #view;
  #isTyped = true;

  /**
   * @param {HTMLElement} parent
   * @param {{ text: string, label: string, onType: () => void, onCheck: () => void }} options
   */
  constructor(parent, { text, label, onType, onCheck }) {
    parent.replaceChildren();
    const check = () => {
      onCheck();
      return true;
    };
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: check },
          { key: "Ctrl-Enter", run: check },
          { key: "Mod-s", run: check },
          ...defaultKeymap,
          ...historyKeymap,
          indentWithTab,
        ]),
        pythonLanguage,
        syntaxHighlighting(classHighlighter),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        history(),
        lineNumbers(),
        marks,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of((update) => update.docChanged && this.#isTyped && onType()),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  set text(insert) {
    if (insert === this.text) return;
    this.#isTyped = false;
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, effects: setMarks.of(Decoration.none) });
    this.#isTyped = true;
  }

  /**
   * @param {Mark[]} places
   * @param {boolean} withParts
   */
  mark(places, withParts) {
    const { doc } = this.#view.state;
    const ranges = places.flatMap(({ line, part }) => {
      const { from, text } = doc.line(Math.min(line, doc.lines));
      const whole = Decoration.line({ class: "faulty-line" }).range(from);
      if (!withParts || !part || part[0] >= part[1]) return [whole];
      // Python counts characters from the end of the indentation, and JavaScript counts halves.
      const code = text.trimStart();
      const [start, end] = part.map(
        (at) => from + text.length - code.length + [...code].slice(0, at).join("").length,
      );
      return [whole, Decoration.mark({ class: "faulty-part" }).range(start, end)];
    });
    const first = ranges.slice(0, 1).map((range) => EditorView.scrollIntoView(range.from));
    this.#view.dispatch({ effects: [setMarks.of(Decoration.set(ranges, true)), ...first] });
  }
}
