export const isDisabled = (): boolean => (process.env.RW_DISABLE || '0') !== '0';
