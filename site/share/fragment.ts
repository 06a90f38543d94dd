/** The settings after an address's `#`. WordPress appends `#?secret=…`, which is not ours. */
export function fragmentSettings(address: string): URLSearchParams {
  const [fragment] = address.slice(address.indexOf("#") + 1).split(/[#?]|%23/, 1);
  return new URLSearchParams(fragment);
}
