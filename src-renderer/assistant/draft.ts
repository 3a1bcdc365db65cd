import { create } from 'zustand';

/** The question being written. It outlasts the screen, so that it is still there after a model has been added. */
export const useDraft = create(() => '');
