/** Scores the quiz. Its questions are plain markup, which reads without this script. */
import "./quiz.css";

export function startQuiz(quiz: HTMLElement): void {
  const questions = [...quiz.querySelectorAll<HTMLElement>(".question")];
  const score = quiz.querySelector(".score p") as HTMLElement;
  const unscored = score.textContent;

  function showScore() {
    const count = (selector: string) => questions.filter((question) => question.matches(selector)).length;
    const [right, answered] = [count("[data-outcome=right]"), count("[data-outcome]")];
    const left = answered < questions.length ? `, with ${questions.length - answered} to go` : "";
    score.textContent = answered ? `You have ${right} of ${answered} right${left}.` : unscored;
  }

  const clearers = questions.map((question) => ask(question, showScore));
  quiz.querySelector(".score button")?.addEventListener("click", () => {
    for (const clear of clearers) clear();
    showScore();
    questions[0]?.querySelector("button")?.focus();
  });
}

/** A question with a chart is marked only once the reader has tried it there. Returns what clears it. */
function ask(question: HTMLElement, onMarked: () => void): () => void {
  const options = [...question.querySelectorAll<HTMLElement>(".options > button")];
  const verdict = question.querySelector(".marking") as HTMLElement;
  const explanation = question.querySelector("details") as HTMLDetailsElement;
  let chosen: HTMLElement | undefined;
  const chart = question.querySelector("[data-figure]");
  let needsTrying = !!chart;

  function show() {
    for (const option of options) {
      option.ariaPressed = String(option === chosen);
      option.ariaDisabled = String(!!chosen);
    }
    explanation.open = !!chosen && !needsTrying;
    if (!explanation.open) {
      delete question.dataset.outcome;
      verdict.textContent = chosen ? "Now try it on the chart." : "";
      return;
    }
    const right = options.find((option) => "right" in option.dataset);
    question.dataset.outcome = chosen === right ? "right" : "wrong";
    verdict.textContent = chosen === right ? "Right." : `Not quite. The answer is: ${right?.textContent}`;
    onMarked();
  }

  for (const option of options)
    option.addEventListener("click", () => {
      chosen ??= option;
      show();
    });
  question.addEventListener("reached", () => {
    needsTrying = false;
    show();
  });
  return () => {
    [chosen, needsTrying] = [undefined, !!chart];
    chart?.querySelector<HTMLElement>(".figure-tools > :first-child")?.click();
    show();
  };
}
