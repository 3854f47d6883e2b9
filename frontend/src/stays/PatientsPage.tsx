import { Anchor, Button, SegmentedControl, Table } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Plus, TriangleAlert, Users } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { useTeams } from "../admin/queries";
import { toMs } from "../api/client";
import { useUser } from "../auth/session";
import { formatBirthDate, formatDateTime, UNKNOWN } from "../format";
import { Empty } from "../ui/Empty";
import { Grid } from "../ui/Grid";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { SearchBox } from "../ui/SearchBox";
import { ShowMore } from "../ui/ShowMore";
import { Status } from "../ui/Status";
import { usePatients, type Patient } from "./queries";
import { StayMenu } from "./StayMenu";
import { useStayDialogs } from "./useStayDialogs";

const HEADS = ["Patient", "Bed", "Born", "Care team", "Device"];

function Row({ patient, device, menu }: { patient: Patient; device?: string; menu: ReactNode }) {
  const user = useUser();
  const team = useTeams().data?.find(({ id }) => id === patient.team_id);
  const mayOpen = user.roles.includes("clinician") && user.teams.some(({ id }) => id === patient.team_id);
  const name = <bdi>{patient.name}</bdi>;
  const none =
    patient.discharged_us === null ? <Status label="No device" tone="warn" icon={TriangleAlert} /> : UNKNOWN;
  return (
    <Table.Tr>
      <Table.Td style={{ whiteSpace: "normal", overflowWrap: "anywhere" }} miw={130}>
        {mayOpen ? (
          <Anchor component={Link} href={`/patients/${patient.id}`} inherit fw={600} display="block">
            {name}
          </Anchor>
        ) : (
          <div>{name}</div>
        )}
        <bdi>{patient.record_number}</bdi>
        {patient.paced && " · paced"}
      </Table.Td>
      <Table.Td>{patient.bed || UNKNOWN}</Table.Td>
      <Table.Td>{formatBirthDate(patient.birth_date)}</Table.Td>
      <Table.Td style={{ whiteSpace: "normal" }}>{team?.name}</Table.Td>
      <Table.Td>{device ?? none}</Table.Td>
      <Table.Td style={{ whiteSpace: "normal" }} miw={124}>
        {formatDateTime(toMs(patient.discharged_us ?? patient.admitted_us))}
      </Table.Td>
      <Table.Td ta="right">{menu}</Table.Td>
    </Table.Tr>
  );
}

export function PatientsPage() {
  const [params, setParams] = useSearchParams();
  const shown = params.has("discharged") ? "Discharged" : "Admitted";
  // A name stays out of the address, which the browser keeps in its history.
  const [search, setSearch] = useState("");
  const patients = usePatients(useDebouncedValue(search, 200)[0], shown === "Discharged");
  const { begin, admit, dialog } = useStayDialogs();
  const filters = (
    <>
      <SegmentedControl
        size="xs"
        aria-label="Which patients"
        data={["Admitted", "Discharged"]}
        value={shown}
        onChange={(value) => setParams(value === "Discharged" ? "discharged" : "", { replace: true })}
      />
      <SearchBox
        label="Find a patient"
        placeholder="Name, record number or bed"
        value={search}
        onChange={setSearch}
      />
    </>
  );
  const controls = (
    <Button size="xs" leftSection={<Plus size={14} aria-hidden />} onClick={admit}>
      Admit a patient
    </Button>
  );
  return (
    <Page title="Patients" controls={controls}>
      <Panel title={shown} controls={filters}>
        <Loaded query={patients} what="the patients">
          {(found) =>
            found.length === 0 ? (
              <Empty icon={Users} title={search ? "No patient matches" : "Nobody is on this list"} />
            ) : (
              <Grid heads={[...HEADS, shown]}>
                {found.map((patient) => (
                  <Row
                    key={patient.id}
                    patient={patient}
                    device={patient.device}
                    menu={<StayMenu patient={patient} wearing={patient.device !== undefined} begin={begin} />}
                  />
                ))}
              </Grid>
            )
          }
        </Loaded>
        <ShowMore query={patients} />
      </Panel>
      {dialog}
    </Page>
  );
}
