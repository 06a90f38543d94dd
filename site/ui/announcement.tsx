import { useEffect, useRef, useState } from "preact/hooks";

const SETTLE_MS = 500;

/** Reads `text` to a screen reader once it has stopped changing. The first text is not read. */
export function Announcement({ text }: { text: string }) {
  const first = useRef(text);
  const [spoken, setSpoken] = useState("");
  useEffect(() => {
    if (!text || (!spoken && text === first.current)) return;
    const timer = setTimeout(() => setSpoken(text), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <p class="visually-hidden" aria-live="polite">
      {spoken}
    </p>
  );
}
