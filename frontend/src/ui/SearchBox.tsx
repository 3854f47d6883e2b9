import { TextInput } from "@mantine/core";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, onChange, ...shown }: Props) {
  return (
    <TextInput
      size="xs"
      w={220}
      type="search"
      aria-label={label}
      maxLength={200}
      onChange={(event) => onChange(event.target.value)}
      {...shown}
    />
  );
}
