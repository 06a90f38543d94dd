import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/** Runs `onNear` once, when the element first comes within half a screen of view. */
export function useNearViewport(element: RefObject<Element | null>, onNear: () => void): void {
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        onNear();
      },
      { rootMargin: "50% 0px" },
    );
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);
}
