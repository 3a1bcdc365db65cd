import { createElement, useEffect } from 'react';
import type { ComponentType, FunctionComponent } from 'react';
import { create } from 'zustand';

type PropsOf<Component> = Component extends ComponentType<infer Props> ? Props : never;

/**
 * A component that loads on first use: `lazyComponent(() => import('./palette.tsx'), 'Palette')`.
 * React's own `lazy` suspends, and React then holds the result back for up to 300 ms.
 */
export function lazyComponent<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) {
  const useModule = create<{ Component?: ComponentType; error?: unknown }>(() => ({}));
  const preload = () =>
    load().then(
      (module) => useModule.setState({ Component: module[name] as ComponentType }, true),
      (error: unknown) => useModule.setState({ error }),
    );

  function Lazy(props: object) {
    const { Component, error } = useModule();
    useEffect(() => void (Component ?? preload()), [Component]);
    if (error) throw error;
    return Component ? createElement(Component, props) : null;
  }
  return Object.assign(Lazy as FunctionComponent<PropsOf<Module[Name]>>, { preload });
}
