// What Python and the scripts tell each other. The game's own types are in @openrct2/types.

declare const SETTINGS: {
    protocol: number;
    port: number;
    jobs: Job[];
    laps: number;
    guestMass: number;
};

interface Placement extends CoordsXYZD {
    trackType: number;
    ride?: number;
    rideType?: number;
    isFromTrackDesign?: boolean;
}

interface Door extends CoordsXYZD {
    isExit: boolean;
    ride?: number;
    station?: number;
}

interface Job {
    rideType: number;
    train: string;
    pieces: Placement[];
    doors: Door[];
    settings: [setting: number, value: number][];
    trains: number;
    cars: number;
    isShuttle?: boolean;
}

interface Refusal {
    at: number | null;
    reason: string;
}

interface Option {
    label: string;
    pieces: Placement[];
}

interface Reply {
    options?: Option[];
    error?: string;
}
