// Which server an address means. The SDK takes a client's `profile` for its credentials and region, but looks for an endpoint
// under AWS_PROFILE alone (`getEndpointFromConfig` in @smithy/core), and goes to AWS if that lookup fails.
// https://docs.aws.amazon.com/sdkref/latest/guide/feature-ss-endpoints.html
import { InputError } from "@sentiglot/shared/core/errors";
import { DEFAULT_REGION, type S3Address } from "@sentiglot/shared/store/s3-address";
import { getProfileName, loadSharedConfigFiles } from "@smithy/core/config";

export interface Server {
  /** Absent for AWS itself. */
  endpoint?: string;
  /** Absent if the SDK is to find it. */
  region?: string;
  /** Where the profile's role is assumed, if it has one and that is not at AWS. */
  roleEndpoint?: string;
}

export async function locateServer(address: S3Address): Promise<Server> {
  const { env } = process;
  const name = getProfileName(address);
  const { configFile, credentialsFile } = await loadSharedConfigFiles();
  const profile = { ...credentialsFile[name], ...configFile[name] };

  function endpointOf(service: string): string | undefined {
    const ignore = env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS ?? profile.ignore_configured_endpoint_urls;
    if (ignore === "true") return undefined;
    const variable = env[`AWS_ENDPOINT_URL_${service.toUpperCase()}`] || env.AWS_ENDPOINT_URL || undefined;
    // A profile in the address is for this store alone, so it wins over the variables, which are for all.
    if (variable && !address.profile) return variable;
    const services = profile.services ? configFile[`services.${profile.services}`] : {};
    if (!services) {
      throw new InputError(`${address.location}: the profile ${name} needs a section [services ${profile.services}]`);
    }
    return services[`${service}.endpoint_url`] || profile.endpoint_url || variable;
  }

  const endpoint = address.endpoint ?? endpointOf("s3");
  // The SDK's own search ends by asking EC2, whose region says nothing about another provider's server.
  const named = address.profile || env.AWS_PROFILE;
  const region = address.region ?? (endpoint && (env.AWS_REGION || (named && profile.region) || fallbackRegion()));
  return { endpoint, region, roleEndpoint: profile.role_arn && endpointOf("sts") };
}

/** The SDK insists on a region, which means nothing to most compatible servers. They all take S3's first. */
export function fallbackRegion(): string {
  return process.env.AWS_DEFAULT_REGION || DEFAULT_REGION;
}
