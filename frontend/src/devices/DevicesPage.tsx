import { Button } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Plus, Watch } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import type { Schema } from "../api/client";
import { FhePanel } from "../fhe/FhePanel";
import { HolterWarning } from "../fhe/HolterWarning";
import { formatCount } from "../format";
import { useSystem } from "../live/system";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { SearchBox } from "../ui/SearchBox";
import { ShowMore } from "../ui/ShowMore";
import { DeviceRow, HEADS } from "./DeviceRow";
import { Disputes } from "./Disputes";
import { EnrolDialog } from "./EnrolDialog";
import { Grid } from "../ui/Grid";
import { HeldPanel } from "./HeldPanel";
import { useDevices, useRights } from "./queries";

function DeviceList() {
  const [params, setParams] = useSearchParams();
  const search = params.get("q") ?? "";
  const devices = useDevices(useDebouncedValue(search, 200)[0]);
  const controls = (
    <SearchBox
      label="Find a device"
      placeholder="Id, label or patient"
      value={search}
      onChange={(q) => setParams({ q }, { replace: true })}
    />
  );
  return (
    <Panel title="Enrolled" note={devices.data && formatCount(devices.data.total)} controls={controls}>
      <Loaded query={devices} what="the devices">
        {({ found }) =>
          found.length === 0 ? (
            <Empty icon={Watch} title={search ? "No device matches" : "No device is enrolled"} />
          ) : (
            <Grid heads={HEADS}>
              {found.map((device) => (
                <DeviceRow key={device.id} device={device} wearer={device.wearer} />
              ))}
            </Grid>
          )
        }
      </Loaded>
      <ShowMore query={devices} />
    </Panel>
  );
}

export function DevicesPage() {
  const { admin, auditor, carer } = useRights();
  const fhe = useSystem().data?.fhe;
  const [enrolling, setEnrolling] = useState(false);
  const [enrolled, setEnrolled] = useState<Schema["Device"]>();
  const finish = (device: Schema["Device"]) => {
    setEnrolling(false);
    setEnrolled(device);
  };
  const enrol = (
    <Button size="xs" leftSection={<Plus size={14} aria-hidden />} onClick={() => setEnrolling(true)}>
      Enrol a device
    </Button>
  );
  return (
    <Page title="Devices" controls={admin && enrol}>
      {enrolled?.deferred && <HolterWarning label={`Enrolled ${enrolled.id}, which monitors nobody live`} />}
      {fhe && <FhePanel fhe={fhe} />}
      <DeviceList />
      {carer && <HeldPanel />}
      {auditor && <Disputes />}
      {enrolling && <EnrolDialog onEnrolled={finish} onClose={() => setEnrolling(false)} />}
    </Page>
  );
}
