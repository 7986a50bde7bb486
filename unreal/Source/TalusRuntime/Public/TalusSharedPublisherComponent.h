#pragma once

#include "CoreMinimal.h"
#include "TalusBoneChainSettings.h"
#include "TalusComponent.h"

#include "TalusSharedPublisherComponent.generated.h"

/** Gathers the shapes around the mesh that it is attached to once, for all the bone chains of a family of actors. */
UCLASS(ClassGroup = Talus, meta = (BlueprintSpawnableComponent, DisplayName = "Talus Shared Publisher"))
class TALUSRUNTIME_API UTalusSharedPublisherComponent : public UTalusComponent
{
	GENERATED_BODY()

public:
	/** Bone chains with this tag take its shapes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Simple World Collision")
	FName SharedTag;

	/** These hold in place of the chains' own. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Talus Simple World Collision")
	FTalusGatherSettings Gather;

	/** For a bone solver of your own. It is null outside play. */
	talus::Gatherer GetGatherer() const { return Gatherer; }

protected:
	virtual bool CreateObjects() override;
	virtual void DestroyObjects() override;
	virtual void UpdateObjects() override { Publish(); }

private:
	bool Publish();
	void Search();

	talus::Owned<talus::Gatherer> Gatherer;
	talus::Body FamilyBody;
};
