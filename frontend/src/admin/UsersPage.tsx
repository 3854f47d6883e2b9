import { Button, Center, Table } from "@mantine/core";
import { Ban, CircleCheck, Hourglass, Plus } from "lucide-react";
import { useState } from "react";
import type { Schema } from "../api/client";
import { formatCount, UNKNOWN } from "../format";
import { Action, Grid } from "../ui/Grid";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { SearchBox } from "../ui/SearchBox";
import { Status, type State } from "../ui/Status";
import { LinkDialog } from "./LinkDialog";
import { useUsers } from "./queries";
import { TeamsPanel } from "./TeamsPanel";
import { UserDialog } from "./UserDialog";

type User = Schema["User"];

const PER_PAGE = 50;
const WRAP = { whiteSpace: "normal", overflowWrap: "anywhere" } as const;

const waiting = (user: User) => user.roles.length === 0 && !user.disabled;
const teamsOf = (user: User) => user.teams.map(({ name }) => name).join(", ");

function stateOf(user: User): State {
  if (user.disabled) return { label: "Disabled", tone: "neutral", icon: Ban };
  if (waiting(user)) return { label: "Waiting for a role", tone: "warn", icon: Hourglass };
  return { label: "Active", tone: "ok", icon: CircleCheck };
}

function Row({ user, onEdit, onLink }: { user: User; onEdit: () => void; onLink: () => void }) {
  return (
    <Table.Tr>
      <Table.Td style={WRAP}>
        <bdi style={{ display: "block", fontWeight: 600 }}>{user.display_name}</bdi>
        {user.name}
        {user.issuer && " · single sign-on"}
      </Table.Td>
      <Table.Td style={WRAP}>{user.roles.join(", ") || UNKNOWN}</Table.Td>
      <Table.Td style={WRAP}>{teamsOf(user) || UNKNOWN}</Table.Td>
      <Table.Td>
        <Status {...stateOf(user)} />
      </Table.Td>
      <Table.Td ta="right">
        {!user.disabled && !user.issuer && <Action label="Sign-in link" onClick={onLink} />}
        <Action label="Edit" onClick={onEdit} />
      </Table.Td>
    </Table.Tr>
  );
}

export function UsersPage() {
  const users = useUsers();
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PER_PAGE);
  const [editing, setEditing] = useState<{ user?: User }>();
  const [linking, setLinking] = useState<User>();
  const found = (users.data ?? [])
    .filter((user) =>
      `${user.name} ${user.display_name} ${user.roles.join(" ")} ${teamsOf(user)}`
        .toLowerCase()
        .includes(search.trim().toLowerCase()),
    )
    .sort((a, b) => Number(waiting(b)) - Number(waiting(a)));
  const add = (
    <Button size="xs" leftSection={<Plus size={14} aria-hidden />} onClick={() => setEditing({})}>
      Add a user
    </Button>
  );
  const find = (
    <SearchBox label="Find a user" placeholder="Name, role or team" value={search} onChange={setSearch} />
  );
  return (
    <Page title="Users" controls={add}>
      <Panel title="Accounts" note={users.data && formatCount(found.length)} controls={find}>
        <Loaded query={users} what="the accounts">
          {() => (
            <Grid heads={["User", "Roles", "Care teams", "State"]}>
              {found.slice(0, shown).map((user) => (
                <Row
                  key={user.id}
                  user={user}
                  onEdit={() => setEditing({ user })}
                  onLink={() => setLinking(user)}
                />
              ))}
            </Grid>
          )}
        </Loaded>
        {found.length > shown && (
          <Center p="xs">
            <Button size="xs" variant="default" onClick={() => setShown(shown + PER_PAGE)}>
              Show more
            </Button>
          </Center>
        )}
      </Panel>
      <TeamsPanel />
      {editing && <UserDialog user={editing.user} onClose={() => setEditing(undefined)} />}
      {linking && <LinkDialog user={linking} onClose={() => setLinking(undefined)} />}
    </Page>
  );
}
