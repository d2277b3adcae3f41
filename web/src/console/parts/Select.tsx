type Props = { label: string; value: string; options: [string, string][]; onChoose: (value: string) => void };

export function Select({ label, value, options, onChoose }: Props) {
  return (
    <label>
      {label}
      <select value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
