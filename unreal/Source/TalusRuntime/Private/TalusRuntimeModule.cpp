#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "Modules/ModuleManager.h"
#include "TalusNative.h"
#include "UObject/Object.h"

DEFINE_LOG_CATEGORY(LogTalus);

namespace
{
bool bTalusIsLoaded = false;
}

bool Talus::HasLibrary()
{
	return bTalusIsLoaded;
}

bool Talus::Succeeded(const talus::Status& Status, const UObject* Caller)
{
	if (!Status && HasLibrary())
	{
		UE_LOG(LogTalus, Error, TEXT("%s: %s"), *GetPathNameSafe(Caller), UTF8_TO_TCHAR(Status.message()));
	}
	return static_cast<bool>(Status);
}

void Talus::ForwardLog()
{
	for (auto Line = talus::log_next(); Line && !Line->empty(); Line = talus::log_next())
	{
		UE_LOG(LogTalus, Warning, TEXT("%s"), UTF8_TO_TCHAR(Line->c_str()));
	}
}

class FTalusRuntimeModule : public IModuleInterface
{
public:
	// The library is never freed, because objects that hold its handles are collected after modules shut down.
	virtual void StartupModule() override
	{
#if PLATFORM_WINDOWS
		const FString Path = IPluginManager::Get().FindPlugin(TEXT("Talus"))->GetBaseDir() /
			TEXT("Source/ThirdParty/TalusLibrary/lib/Win64/talus.dll");
		if (!FPlatformProcess::GetDllHandle(*Path))
		{
			UE_LOG(LogTalus, Error, TEXT("Talus is switched off: %s is missing. Install the plugin from a release."),
				*Path);
			return;
		}
#endif
		// The brackets keep this call from its guard, which waits for the answer.
		bTalusIsLoaded = (talus_abi_version)() >= TALUS_ABI_VERSION;
		if (!bTalusIsLoaded)
		{
			UE_LOG(LogTalus, Error, TEXT("Talus is switched off: its library is older than the plugin."));
		}
	}
};

IMPLEMENT_MODULE(FTalusRuntimeModule, TalusRuntime)
