"""TypeScript's globals, `declare module`, and interfaces that a class fits by its shape."""

import pytest
from markers import check_definition, check_references, check_spans

from ragnav_lsp import Navigator


@pytest.mark.parametrize(
    "receiver",
    [
        *("window.scene", "self.scene", "globalThis.scene", "globalThis.window.scene"),
        *("(window as any).scene", "window['scene']", "frame.scene", "window.inherited"),
        *("current", "window.current", "globalThis.current", "[1].scene", "App.Stage.scene"),
        "document.scene",
        "(null as unknown as App.Options).scene",
    ],
)
def test_a_global_is_merged_from_every_file(receiver):
    check_references(f"""
        //- scene.ts
        export class Scene {{ $0redraw() {{}} }}
        export class Chart {{ redraw() {{}} }}
        interface Host {{ inherited: Scene }}
        declare global {{
          interface Window extends Host {{ scene: Scene }}
          interface Array<T> {{ scene: Scene }}
          interface Document {{ scene: Scene }}
          var current: Scene
          namespace App {{ interface Options {{ scene: Scene }}; const Stage: Options }}
        }}
        //- a.d.ts
        interface Window {{ title: string }}
        declare namespace App {{ interface Options {{ title: string }} }}
        //- use.ts
        declare global {{ interface Window {{ own: number }} }}
        export const draw = (frame: Window) => {receiver}
          .redraw()
        // ^
    """)


def test_a_global_variable_is_used_through_the_global_object():
    check_references("""
        //- a.d.ts
        declare var $0counter: number
        //- use.ts
        export const sum = counter + window.counter
        //                 ^                ^
        export function local(window) { return window.counter }
    """)


def test_a_merged_interface_has_a_definition_in_each_file():
    check_definition("""
        //- use.ts
        export const a: $0Settings = {}
        //- a.d.ts
        interface Settings {}
        //        ^
        //- b.ts
        export {}
        declare global { interface Settings {} }
        //                         ^
    """)


@pytest.mark.parametrize("specifier", ["./lib/store", "./lib"])
def test_declare_module_adds_members_to_what_the_module_exports(specifier):
    check_references(f"""
        //- lib/store.ts
        export class Store {{ reset() {{ this.undo() }} }}
        //                                  ^
        //- lib/index.ts
        export * from './store'
        //- other.ts
        export class Store {{ undo() {{}} }}
        new Store().undo()
        //- plugin.ts
        import './lib'
        declare module '{specifier}' {{ interface Store {{ $0undo(): void }} }}
        //- use.ts
        import {{ Store }} from './lib'
        new Store().undo()
        //          ^
    """)


def test_an_added_member_has_the_type_arguments_of_its_class():
    check_references("""
        //- list.ts
        export class List<T> {}
        export class Row { $0save() {} }
        //- plugin.ts
        export {}
        declare module './list' { interface List<T> { last(): T } }
        declare global { interface Array<T> { last(): T } }
        //- use.ts
        import { List, Row } from './list'
        new List<Row>().last().save()
        //                     ^
        export const save = (rows: Row[]) => rows.last().save()
        //                                               ^
    """)


def test_declare_module_sees_the_exports_of_its_module():
    check_references("""
        //- a.ts
        export class $0Box {}
        //- b.ts
        export {}
        declare module './a' { interface Options { box: Box } }
        //                                              ^
    """)


def test_declare_module_describes_a_dependency():
    check_references("""
        //- types.d.ts
        declare module 'legacy' { export function $0start(): void }
        declare module 'other' { export function start(): void }
        //- a.ts
        import { start } from 'legacy'
        //       ^
        import * as other from 'other'
        other.start(); start()
        //             ^
        //- b.js
        require('legacy').start()
        //                ^
    """)


def test_declare_module_adds_to_an_interface_of_a_dependency():
    check_references("""
        //- user.ts
        export class User { $0greet() {} }
        declare module 'server' { interface Request { user: User } }
        //- a.ts
        import { Request } from 'server'
        export const handle = (request: Request) => request.user.greet()
        //                                                       ^
    """)


@pytest.mark.parametrize(
    "cache",
    [
        "interface Cache { $0lookup(key: string): string; evict(): void; warm?(): void }",
        "type Cache = { $0lookup(key: string): string; evict(): void }",
        "interface Cache { $0lookup: (key: string) => string; evict: () => void; size?: number }",
        "interface Cache extends Evicting { $0lookup(key: string): string }",
    ],
)
def test_a_class_implements_an_interface_by_its_shape(cache):
    check_spans(
        f"""
        //- ports.ts
        interface Evicting {{ evict(): void }}
        export {cache}
        //- impl.ts
        class Base {{ evict() {{}} }}
        export class Memory extends Base {{
          lookup(key: string) {{ return key }}
        //^
        }}
        export class PhoneBook {{ lookup(key: string) {{ return key }} }}
        export class Tools extends Base {{ static lookup(key: string) {{ return key }} }}
        export class Vault extends Base {{ private lookup(key: string) {{ return key }} }}
        export class Grid extends Base {{ lookup(row: number, column: number) {{ return '' }} }}
        """,
        Navigator.implementation,
    )
