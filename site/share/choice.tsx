export interface ChoiceProps<T extends string> {
  legend: string;
  /** Each value's label. */
  options: Record<T, string>;
  value: T;
  onChoose(value: T): void;
}

export function Choice<T extends string>({ legend, options, value, onChoose }: ChoiceProps<T>) {
  return (
    <fieldset class="row share-choice" aria-label={legend}>
      <span class="row-title">{legend}</span>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option} class="switch">
          <input type="radio" name={legend} checked={option === value} onChange={() => onChoose(option)} />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}
