"""A small valid file in each language, and the delimiters that open its strings and comments."""

import textwrap
from typing import NamedTuple


class Sample(NamedTuple):
    openings: list[str]
    text: str


def _sample(openings, text):
    return Sample(openings.split(), textwrap.dedent(text).lstrip("\n"))


_SCRIPT = """
    import { rate } from "./tax";

    export class Till {
      open(items) {
        for (const item of items) {
          if (item.price > 0) {
            this.add(rate(item), `item ${item.name}`);
          } else {
            this.skip("free");
          }
        }
      }

      close(day) {
        return report({ day, lines: [1, 2] });
      }
    }

    export function report(entry) {
      log(`report`, () => {
        send(entry.day);
      });
    }

    export const LIMIT = 10;
"""
_C = """
    #include "tax.h"

    struct till {
        int total;
        const char *name;
    };

    static int open_till(struct till *till, int count) {
        for (int index = 0; index < count; index++) {
            if (rate(index) > 0) {
                add(till, "item");
            } else {
                skip(till);
            }
        }
        return till->total;
    }

    void close_till(struct till *till)
    {
        report(till->name, "closed");
    }

    int limit = 10;
"""

SAMPLES = {
    "python": _sample(
        '""" "',
        '''
        from tax import rate

        class Till:
            """Takes the money."""

            def open(self, items):
                for item in items:
                    if item.price > 0:
                        self.add(rate(item), "item")
                    else:
                        self.skip([item, None])

            @logged("close")
            def close(self, day):
                """Ends the day."""
                return report(
                    day,
                    lines={"first": 1},
                )

        def report(day, lines):
            """Sends it off."""
            with connect() as server:
                server.send(day)

        LIMIT = 10
        ''',
    ),
    "go": _sample(
        '` " /*',
        """
        package shop

        type Till struct {
            Total int `json:"total"`
            Name  string
        }

        func (t *Till) Open(items []Item) error {
            for _, a := range items {
                if err := t.add(a, "item"); err != nil {
                    return err
                }
            }
            switch t.Total {
            case 0:
                skip(Item{Name: `free`})
            }
            return nil
        }

        func Report(day int) {
            go func() {
                send(day)
            }()
        }

        const Limit = 10
        """,
    ),
    "typescript": _sample('` " /*', _SCRIPT),
    "tsx": _sample('` " /*', _SCRIPT),
    "javascript": _sample('` " /*', _SCRIPT),
    "c": _sample('" /*', _C),
    "cpp": _sample(
        '" /*',
        """
        namespace shop {

        class Till {
         public:
          int Open(const std::vector<Item>& items) {
            for (const auto& item : items) {
              if (item.price > 0) {
                Add(Rate(item), "item");
              }
            }
            return total_;
          }

          void Close(int day);

         private:
          int total_;
        };

        void Report(int day) {
          Send(day, "report");
        }

        }
        """,
    ),
    "rust": _sample(
        '" /*',
        """
        pub struct Till<'a> {
            total: u32,
            name: &'a str,
        }

        impl Till<'_> {
            pub fn open(&mut self, items: &[Item]) -> u32 {
                for item in items {
                    match item.price {
                        0 => skip("free"),
                        _ => self.add(rate(item)),
                    }
                }
                self.total
            }

            fn close(&self) {
                let day = today();
                report(day, "closed");
            }
        }

        fn report(day: u32, note: &str) {
            println!("{} {}", day, note);
        }
        """,
    ),
    "java": _sample(
        '""" " /*',
        """
        package shop;

        class Till {
            private int total;

            int open(List<Item> items) {
                for (Item item : items) {
                    if (item.price > 0) {
                        add(rate(item), "item");
                    } else {
                        skip(item);
                    }
                }
                return total;
            }

            @Override
            public void close() {
                Report.send(total, "closed");
            }
        }

        interface Report {
            void send(int day, String note);
        }
        """,
    ),
    "kotlin": _sample(
        '""" " /*',
        """
        package shop

        class Till(val name: String) {
            fun open(items: List<Item>): Int {
                for (item in items) {
                    if (item.price > 0) {
                        add(rate(item), "item")
                    }
                }
                return items.size
            }

            fun close(day: Int) {
                report(day, "closed")
            }
        }

        fun report(day: Int, note: String) {
            lines.forEach { line ->
                send(line, day)
            }
        }
        """,
    ),
    "c_sharp": _sample(
        '" /*',
        """
        namespace Shop
        {
            class Till
            {
                public int Total { get; set; }

                public int Open(List<Item> items)
                {
                    foreach (var item in items)
                    {
                        Add(Rate(item), "item");
                    }
                    return Total;
                }

                void Close(int day)
                {
                    Report.Send(day, "closed");
                }
            }

            interface IReport
            {
                void Send(int day, string note);
            }
        }
        """,
    ),
    "ruby": _sample(
        '"',
        """
        class Till
          def open(items)
            items.each do |item|
              if item.price > 0
                add(rate(item), "item")
              else
                skip([item, nil])
              end
            end
          end

          def close(day)
            report(day, "closed")
          end
        end

        def report(day, note)
          send_off(day) { |line| line.strip }
        end
        """,
    ),
    "php": _sample(
        '" /*',
        """
        <?php
        class Till
        {
            private int $total = 0;

            public function open(array $items): int
            {
                foreach ($items as $item) {
                    $this->add(rate($item), "item");
                }
                return $this->total;
            }

            public function close($day)
            {
                report($day, "closed");
            }
        }

        function report($day, $note)
        {
            send([$day, $note]);
        }
        """,
    ),
    "lua": _sample(
        '[[ "',
        """
        local Till = {}

        function Till.open(items)
          for _, item in ipairs(items) do
            if item.price > 0 then
              add(rate(item), "item")
            else
              skip({ item })
            end
          end
        end

        function Till:close(day)
          report(day, [[closed]])
        end

        local function report(day, note)
          send(day, note)
        end
        """,
    ),
    "bash": _sample(
        "\" '",
        """
        open_till() {
          for item in "$@"; do
            if [ -n "$item" ]; then
              add "$(rate "$item")" 'item'
            fi
          done
        }

        close_till() {
          case "$1" in
            day) report "closed" ;;
          esac
        }

        report() {
          echo "${1:-none}" | send
        }
        """,
    ),
}
