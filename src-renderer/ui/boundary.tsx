import { Component } from 'react';
import type { ReactNode } from 'react';
import { ErrorState } from './states.tsx';

/** Keeps a part that fails to draw from taking the rest of the window with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return <ErrorState error={error} retry={() => this.setState({ error: undefined })} />;
  }
}
